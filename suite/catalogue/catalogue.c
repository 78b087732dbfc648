#include "suite/catalogue/catalogue.h"

#include <stdlib.h>

void catalogue_release(struct catalogue *catalogue)
{
	for (size_t i = 0; i < catalogue->defect_count; i++) {
		const struct defect *defect = &catalogue->defects[i];

		for (size_t at = 0; at < defect->rule_count; at++) {
			if (defect->rules[at].says)
				regfree(defect->rules[at].says);
			if (defect->rules[at].lines)
				regfree(defect->rules[at].lines);
		}
		free(defect->rules);
	}
	free(catalogue->sections);
	free(catalogue->defects);
	free(catalogue->conditions);
	arena_release(&catalogue->arena);
	*catalogue = (struct catalogue){ 0 };
}

const struct defect *catalogue_find(const struct catalogue *catalogue, const char *name)
{
	for (size_t i = 0; i < catalogue->defect_count; i++)
		if (!strcmp(catalogue->defects[i].name, name))
			return &catalogue->defects[i];
	return NULL;
}
