#include "generators/format/keys.h"

#include <pthread.h>

#include "generators/format/item.h"

/* Made on first use, and kept for as long as the program runs. */
static struct {
	pthread_once_t once;
	struct arena arena;
	struct key root;
	const struct key **by_index;
	size_t count;
} table = { .once = PTHREAD_ONCE_INIT };

const struct key *key_child(const struct key *parent, const char *name)
{
	for_each_key(child, parent)
		if (child->name[0] == name[0] && !strcmp(child->name, name))
			return child;
	return NULL;
}

static void give_index(struct key *key)
{
	table.by_index = grow_array(table.by_index, table.count, sizeof(const struct key *));
	table.by_index[table.count] = key;
	key->index = table.count++;
}

static struct key *add_key(struct key *parent, const struct value *value)
{
	const struct value *element = value->type == VALUE_ARRAY ? value->first : value;
	struct key *key = arena_take(&table.arena, sizeof(*key));
	const struct key **link = &parent->first;
	SCOPED(buffer) path = { 0 };

	buffer_printf(&path, "%s%s%s", parent->path, parent->parent ? "." : "", value->key);
	*key = (struct key){
		.name = value->key,
		.path = arena_copy(&table.arena, path.bytes, path.size),
		.parent = parent,
		.type = element->type,
		.array = element != value,
		.width = element->place.width,
		.edition = EDITION_LATEST,
	};
	while (*link)
		link = &((struct key *)*link)->next;
	*link = key;
	give_index(key);
	return key;
}

/* enumerate_keys() gives a key once for each way of storing it. */
static void add_members(struct key *parent, const struct value *object)
{
	for_each_value(member, object) {
		struct key *key = (struct key *)key_child(parent, member->key);

		if (!key)
			key = add_key(parent, member);
		if (key->type == VALUE_OBJECT)
			add_members(key, key->array ? member->first : member);
	}
}

static const struct key *find_below(const struct key *parent, const char *path)
{
	size_t length = strcspn(path, ".");

	for_each_key(key, parent)
		if (key->name[0] == path[0] && !strncmp(key->name, path, length) &&
		    !key->name[length])
			return path[length] ? find_below(key, path + length + 1) : key;
	return NULL;
}

static void mark_released_keys(void)
{
	static const struct {
		unsigned edition;
		const char *path;
	} released[] = {
#define RELEASED(edition, path) { edition, path },
#include "generators/format/released_keys.def"
#undef RELEASED
	};

	for (size_t i = 0; i < ARRAY_SIZE(released); i++)
		for (struct key *key = (struct key *)find_below(&table.root, released[i].path); key;
		     key = (struct key *)key->parent)
			key->edition = MIN(key->edition, released[i].edition);
}

static void build_table(void)
{
	table.root = (struct key){
		.name = "", .path = "", .type = VALUE_OBJECT, .edition = EDITION_FIRST
	};
	give_index(&table.root);
	add_members(&table.root, enumerate_keys(&table.arena));
	mark_released_keys();
}

const struct key *key_root(void)
{
	pthread_once(&table.once, build_table);
	return &table.root;
}

size_t key_count(void)
{
	key_root();
	return table.count;
}

const struct key *key_at(size_t index)
{
	key_root();
	return table.by_index[index];
}

const struct key *key_find(const char *path)
{
	return find_below(key_root(), path);
}

const struct key *key_next_field(const struct key *key)
{
	for (size_t i = key->index + 1; i < table.count; i++)
		if (key_is_field(table.by_index[i]))
			return table.by_index[i];
	return NULL;
}

const struct key *key_of_line(const struct value *line)
{
	const char *kind = value_string_of(line, "kind"), *name;
	const struct key *key = kind ? key_child(key_root(), kind) : NULL;

	if (!key || strcmp(kind, "feature") != 0)
		return key;
	name = value_string_of(line, "name");
	return name ? key_child(key, name) : NULL;
}

const struct key *key_line(const struct key *key)
{
	const struct key *features = key_find("feature");

	while (key->parent && key->parent != key_root() && key->parent != features)
		key = key->parent;
	return key;
}
