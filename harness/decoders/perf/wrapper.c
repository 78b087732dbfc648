/* A wrapper script does not say which machine its perf is for, so we ask that perf. */

#include "harness/decoders/perf/plugin.h"
#include "harness/decoders/perf/tool.h"

static const char one_sample[] = "{\"kind\":\"file\",\"listing\":1,\"scaffold\":1}\n"
				 "{\"kind\":\"sample\"}\n";

static bool look_for_marker(void *loaded, struct span line)
{
	if (memmem(line.bytes, line.size, PLUGIN_MARKER, strlen(PLUGIN_MARKER)))
		*(bool *)loaded = true;
	return true;
}

/* Only a plug-in for perf's own machine can be loaded, and then it prints the sample. */
static bool try_plugin(const struct session *session, const struct target *target, bool *loaded)
{
	AUTO_FREE char *plugin = find_target_file(target, PLUGIN_NAME, IGNORED_ERROR);

	*loaded = false;
	return !plugin || perf_run(session, "script -F pid -f -i ./perf.data --dlfilter", plugin,
				   look_for_marker, loaded);
}

/* perf begins a pipe stream with its magic number, in its own byte order. */
static bool ask_order(struct probe *probe, enum byte_order *order)
{
	SCOPED(buffer) stream = { 0 };
	bool ok = perf_capture(&probe->session, "inject -f -i ./perf.data -o -", &stream);

	*order = target_host()->encoding.order;
	if (!strncmp(buffer_string(&stream), "PERFILE2", 8))
		*order = ORDER_LE;
	else if (!strncmp(buffer_string(&stream), "2ELIFREP", 8))
		*order = ORDER_BE;
	return ok;
}

static bool ask_target(struct probe *probe, const struct target *likeliest,
		       const struct target **target)
{
	const struct target *each = likeliest;
	enum byte_order order;
	bool loaded;

	for (size_t next = 0; each; each = target_at(next++)) {
		if (next && each == likeliest)
			continue;
		if (!try_plugin(&probe->session, each, &loaded))
			return false;
		if (loaded) {
			*target = each;
			return true;
		}
	}
	if (!ask_order(probe, &order))
		return false;
	*target = target_unknown(order);
	return true;
}

bool perf_ask_target(struct probe *probe, const struct target *stated, struct program *wrapper)
{
	const struct target *found;
	bool known;

	if (!probe_write(probe, one_sample) || !ask_target(probe, wrapper->target, &found))
		return false;
	known = found != target_unknown(found->encoding.order);
	if (!stated || found == stated) {
		wrapper->target = found;
		wrapper->target_stated = false;
	} else if (known || found->encoding.order != stated->encoding.order) {
		return fail(probe->session.error, EX_USAGE, "%s starts a perf for %s, not for %s",
			    wrapper->path, known ? found->name : "the other byte order",
			    stated->name);
	}
	return true;
}
