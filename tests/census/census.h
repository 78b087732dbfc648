/* What the files of the census share while they walk one recording. */
#ifndef TESTS_CENSUS_CENSUS_H
#define TESTS_CENSUS_CENSUS_H

#include "generators/container/source.h"
#include "tests/census/traits.h"

/* What order.c remembers of the records so far. */
struct order {
	const char *previous;			       /* the sort of record that came last */
	uint64_t latest, round_end, earlier_round_end; /* the greatest times so far */
	uint64_t time_of_sample, cpu_of_sample;	       /* of the last one */
	bool packed;				       /* the last record was */
	bool has_sample, has_round, has_packed, has_feature_record, has_end_mark;
};

struct census {
	struct traits *traits;
	struct source source;
	struct recording recording;
	struct arena arena;

	struct value **attrs; /* copies, in `kept` */
	size_t attr_count;
	struct extent ids; /* from the first id in the file to the last */
	bool has_event_desc;
	struct arena kept;

	struct order order;
};

/* Adds a trait if the condition holds. */
#define NOTE(census, condition, ...) \
	((condition) ? traits_add((census)->traits, __VA_ARGS__) : (void)0)

/* sections.c: the container, once all of it has been read. */
void note_container(struct census *census, uint64_t file_size);
/* events.c: each attr, and at the end how they differ. */
void note_attr(struct census *census, const struct line *line);
void note_event_desc(struct census *census, const struct value *feature);
void note_events(struct census *census);
/* shapes.c: what one line holds, and how it is padded. */
void note_shape(struct census *census, const struct item *item, const struct line *line);
/* tracing.c: tracing data, and a sample that it describes. */
void note_tracing_data(struct census *census, struct span bytes);
void note_payload(struct census *census, const struct line *line);
/* order.c: a record among the others, and at the end what never came. */
void note_order(struct census *census, const struct line *line);
void note_end(struct census *census);

#endif
