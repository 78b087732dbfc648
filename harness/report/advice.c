#include "harness/report/advice.h"

#include "generators/base/text.h"
#include "harness/report/escape.h"
#include "harness/report/phrases.h"
#include "harness/version.h"

enum {
	CASES_LEAST = 30,
	TOPIC_WIDTH = 22,
	CELL_WIDTH = 20,
	NOTE_WIDTH = 72,
	INDENT = 2,
};

static const char *const standing_names[] = {
	[STANDING_NOT_TESTED] = "not tested",
	[STANDING_RIGHT] = "right",
	[STANDING_WRONG] = "wrong",
};

bool advice_is_due(const struct results *run)
{
	size_t intact = 0;

	for (size_t i = 0; i < run->case_count; i++)
		intact += !run->cases[i].damaged;
	return intact >= CASES_LEAST && run->stopped.kind < STOPPED_BY_DECODER;
}

static const char *endian(enum byte_order order)
{
	return order == ORDER_BE ? "big-endian" : "little-endian";
}

/* Two outputs that agree may both be wrong. */
static const char *word_for(const struct results *run, enum standing standing)
{
	return standing == STANDING_RIGHT && run->authority >= AUTHORITY_TWIN ?
		       "alike" :
		       standing_names[standing];
}

void advice_add_situation(struct buffer *out, const struct results *run, enum situation situation)
{
	buffer_printf(out, "%s %s", endian(situation_order(run, situation)),
		      situation_is_pipe(situation) ? "pipe" : "file");
}

void advice_add_cell(struct buffer *out, const struct results *run, const struct answer_cell *cell)
{
	buffer_add_string(out, word_for(run, cell->standing));
	if (cell->standing)
		buffer_printf(out, " %zu/%zu", cell->failed ?: cell->passed,
			      cell->passed + cell->failed + cell->unshown);
}

static void add_topics(struct buffer *out, unsigned set)
{
	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
		if (set >> topic & 1)
			buffer_printf(out, "%s%s", topic_name(topic), set >> topic > 1 ? ", " : "");
}

/* "big-endian files and pipes", or "pipes of either byte order". `set` has a bit for each. */
static void add_situations(struct buffer *out, const struct results *run, unsigned set)
{
	static const char *const forms[] = { NULL, "files", "pipes", "files and pipes" };
	const unsigned native = set & 3, foreign = set >> FOREIGN_FILE;

	if (native == foreign) {
		buffer_printf(out, "%s of either byte order", forms[native]);
		return;
	}
	if (foreign)
		buffer_printf(out, "%s %s", endian(other_order(run->native)), forms[foreign]);
	if (native)
		buffer_printf(out, "%s%s %s", foreign ? ", and " : "", endian(run->native),
			      forms[native]);
}

/* Situations with the same topics are told together. */
void advice_add_claim(struct buffer *out, const struct results *run, const struct pitfall *pitfall)
{
	unsigned told = 0;

	for (enum situation first = 0; first < SITUATION_COUNT; first++) {
		unsigned alike = 0;

		if (!pitfall->topics[first] || told >> first & 1)
			continue;
		for (enum situation at = first; at < SITUATION_COUNT; at++)
			alike |= (unsigned)(pitfall->topics[at] == pitfall->topics[first]) << at;
		buffer_add_string(out, told ? " Also in " : "Wrong in ");
		add_situations(out, run, alike);
		buffer_add_string(out, ": ");
		add_topics(out, pitfall->topics[first]);
		buffer_add_char(out, '.');
		told |= alike;
	}
}

void advice_add_symptom(struct buffer *out, const struct finding *finding,
			const struct failure *example)
{
	static const char *const endings[VERDICT_COUNT] = {
		[VERDICT_REFUSED] = "The file is refused",
		[VERDICT_CRASH] = "The tool crashes",
		[VERDICT_TIMEOUT] = "The tool does not finish",
		[VERDICT_GARBLED] = "The output cannot be read",
	};
	const struct file_result *file = failure_file(example);
	const struct miss *miss = example->miss;

	if (finding->defect) {
		buffer_add_string(out, finding->defect->symptom);
		return;
	}
	if (miss) {
		buffer_printf(out, "`%s` should be %s, but is %s", miss->place, miss->expected.text,
			      miss->got.text);
	} else {
		buffer_add_string(out, endings[file->verdict] ?: "The result is not as expected");
		if (file->detail)
			buffer_printf(out, " (%s)", file->detail);
	}
	if (file->when)
		buffer_printf(out, ", when `%s`", file->when);
	buffer_add_char(out, '.');
}

void advice_add_ways_round(struct buffer *out, const struct results *run,
			   const struct pitfall *pitfall)
{
	const struct known_defect *defect = pitfall->finding->defect;
	SCOPED(words) ways = { 0 };

	if (pitfall->file_avoids_it)
		words_add(&ways, "record to a file");
	if (pitfall->converting_avoids_it)
		words_take(&ways, xasprintf("first run `perfconform convert IN --order %s -o OUT`",
					    order_name(run->native)));
	if (defect && defect->fixed)
		words_take(&ways, xasprintf("use version %s", defect->fixed));
	buffer_add_string(out, ways.count ? "To avoid it, " : "These results show no way round it");
	buffer_add_joined(out, &ways, ", or ");
	buffer_add_char(out, '.');
}

static void add_list(struct buffer *out, size_t start, const char *lead, unsigned set)
{
	if (!set)
		return;
	buffer_printf(out, "%s%s: ", out->size > start ? " " : "", lead);
	add_topics(out, set);
	buffer_add_char(out, '.');
}

void advice_add_summary(struct buffer *out, const struct answer *answer)
{
	unsigned right = 0, untested = 0;
	size_t start = out->size;

	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
		bool wrong = false;

		for (enum situation situation = 0; situation < SITUATION_COUNT; situation++)
			wrong |= answer->cells[topic][situation].standing == STANDING_WRONG;
		if (!wrong)
			*(topic_is_tested(answer, topic) ? &right : &untested) |= 1U << topic;
	}
	add_list(out, start,
		 answer->run->authority >= AUTHORITY_TWIN ? "Alike wherever tested" :
							    "Right wherever tested",
		 right);
	add_list(out, start, "Not tested", untested);
	if (answer->other_findings)
		buffer_printf(out, "%sThe table also counts %zu lesser finding%s.",
			      out->size > start ? " " : "", answer->other_findings,
			      plural(answer->other_findings));
}

void advice_add_legend(struct buffer *out, const struct results *run)
{
	bool big = run->native == ORDER_BE;

	buffer_printf(out,
		      "This build is %s; %s recordings come from machines such as %s. A pipe is "
		      "what `perf record -o -` writes. 3/5 means that 3 of the 5 files about it "
		      "show that; beside \"%s\", the others do not tell.",
		      endian(run->native), endian(other_order(run->native)),
		      big ? "x86 and Arm" : "s390x and ppc64", word_for(run, STANDING_RIGHT));
	if (run->authority >= AUTHORITY_TWIN)
		buffer_add_string(out, " Two outputs that are alike may both be wrong.");
}

/* Drops the directories of each absolute path, as in "/a/b/perf" and "@/a/b/fields". */
static void add_without_directories(struct buffer *out, const char *command)
{
	for (const char *at = command; *at; at++) {
		if (*at == '/' && (at == command || strchr(" ='@", at[-1])) &&
		    strncmp(at, "/dev/", strlen("/dev/")) != 0)
			at = memrchr(at, '/',
				     strcspn(at, at > command && at[-1] == '\'' ? "'" : " '"));
		else
			buffer_add_char(out, *at);
	}
}

/* All of it but the program. */
static void add_arguments(struct buffer *out, const struct results *run, const char *verb,
			  const char *case_name, const char *more)
{
	buffer_printf(out, " %s%s --only ", verb, run->rerun.options ?: "");
	buffer_add_shell_word(out, case_name);
	buffer_add_string(out, more);
	if (run->rerun.command)
		buffer_printf(out, " %s", run->rerun.command);
}

void advice_add_reduce(struct buffer *out, const struct results *run, const char *case_name)
{
	const char *start = run->rerun.start, *verb = start ? strstr(start, " run") : NULL;

	if (verb)
		buffer_add(out, start, (size_t)(verb - start));
	else
		buffer_add_string(out, "perfconform");
	add_arguments(out, run, "reduce", case_name, " -o small");
}

static void add_item(struct buffer *out, const char *label, const char *text)
{
	buffer_printf(out, "%-9s", label);
	buffer_add_wrapped(out, text, strlen("Symptom: "), NOTE_WIDTH);
}

void advice_add_note_to_send(struct buffer *out, const struct results *run,
			     const struct finding *finding)
{
	const struct failure *example = &finding->failures[0];
	SCOPED(buffer) title = { 0 }, symptom = { 0 }, seen = { 0 }, commands = { 0 };

	results_add_title(&title, run);
	add_item(out, "Version:", buffer_string(&title));
	advice_add_symptom(&symptom, finding, example);
	add_item(out, "Symptom:", buffer_string(&symptom));
	buffer_printf(&seen, "the %s file of %s", endian(example->order), example->result->name);
	if (finding->defect) {
		buffer_add_string(&seen, ": ");
		phrase_symptom(&seen, example);
	}
	add_item(out, "Seen in:", buffer_string(&seen));
	add_item(out, "Cause:",
		 finding->defect ? finding->defect->cause :
		 finding->cause	 ? finding->cause->sentence :
				   "not known");
	buffer_add_string(&commands, "To see it, with perfconform " PERFCONFORM_VERSION
				     " and the tool in PATH:\n  perfconform");
	add_arguments(&commands, run, "run", example->result->name, "");
	buffer_add_string(&commands, "\nFor the smallest files, and a script that needs only the "
				     "tool:\n  perfconform");
	add_arguments(&commands, run, "reduce", example->result->name, " -o small");
	add_without_directories(out, buffer_string(&commands));
	buffer_add_char(out, '\n');
}

/* The titles if the topic is TOPIC_COUNT. */
static void add_text_row(struct buffer *out, const struct answer *answer, enum topic topic)
{
	buffer_add_string(out, topic < TOPIC_COUNT ? topic_name(topic) : "what it reads");
	for (enum situation at = 0; at < SITUATION_COUNT; at++) {
		size_t column = TOPIC_WIDTH + (size_t)at * CELL_WIDTH;

		buffer_fill(out, ' ', column - MIN(buffer_column(out), column - 1));
		if (topic < TOPIC_COUNT)
			advice_add_cell(out, answer->run, &answer->cells[topic][at]);
		else
			advice_add_situation(out, answer->run, at);
	}
	buffer_add_char(out, '\n');
}

void advice_add_text(struct buffer *out, const struct answer *answer)
{
	SCOPED(buffer) legend = { 0 }, summary = { 0 };

	add_text_row(out, answer, TOPIC_COUNT);
	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
		if (topic_is_tested(answer, topic))
			add_text_row(out, answer, topic);
	advice_add_legend(&legend, answer->run);
	buffer_add_wrapped(out, buffer_string(&legend), INDENT, PAGE_WIDTH);
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < answer->pitfall_count; i++) {
		const struct pitfall *pitfall = &answer->pitfalls[i];
		SCOPED(buffer) claim = { 0 }, rest = { 0 };

		advice_add_claim(&claim, answer->run, pitfall);
		buffer_add_wrapped(out, buffer_string(&claim), 0, PAGE_WIDTH);
		advice_add_symptom(&rest, pitfall->finding, &pitfall->example);
		buffer_add_char(&rest, '\n');
		advice_add_ways_round(&rest, answer->run, pitfall);
		buffer_add_wrapped(out, buffer_string(&rest), INDENT, PAGE_WIDTH);
	}
	advice_add_summary(&summary, answer);
	if (summary.size)
		buffer_add_wrapped(out, buffer_string(&summary), 0, PAGE_WIDTH);
	buffer_add_char(out, '\n');
}

/* Adds `before`, and then the text as a JSON string. The text is left empty. */
static void move_to_json(struct buffer *out, const char *before, struct buffer *text)
{
	buffer_add_string(out, before);
	add_json_string(out, buffer_string(text));
	text->size = 0;
}

static void add_json_row(struct buffer *out, const struct answer *answer, enum topic topic,
			 const struct findings *findings)
{
	SCOPED(buffer) text = { 0 };

	buffer_printf(out, "%s\n  {\"topic\":\"%s\",\"cells\":[", topic ? "," : "",
		      topic_name(topic));
	for (enum situation at = 0; at < SITUATION_COUNT; at++) {
		const struct answer_cell *cell = &answer->cells[topic][at];

		buffer_printf(out, "%s{\"is\":\"%s\",\"passed\":%zu,\"failed\":%zu", at ? "," : "",
			      standing_names[cell->standing], cell->passed, cell->failed);
		if (cell->lead)
			buffer_printf(out, ",\"finding\":%td", cell->lead - findings->list);
		advice_add_cell(&text, answer->run, cell);
		move_to_json(out, ",\"text\":", &text);
		buffer_add_char(out, '}');
	}
	buffer_add_string(out, "]}");
}

static void add_json_pitfall(struct buffer *out, const struct results *run,
			     const struct pitfall *pitfall, const struct findings *findings)
{
	SCOPED(buffer) text = { 0 };

	buffer_printf(out, "\n  {\"finding\":%td,\"order\":\"%s\",\"case\":",
		      pitfall->finding - findings->list, order_name(pitfall->example.order));
	add_json_string(out, pitfall->example.result->name);
	advice_add_claim(&text, run, pitfall);
	move_to_json(out, ",\"claim\":", &text);
	advice_add_symptom(&text, pitfall->finding, &pitfall->example);
	move_to_json(out, ",\"symptom\":", &text);
	advice_add_ways_round(&text, run, pitfall);
	move_to_json(out, ",\"instead\":", &text);
	buffer_add_char(out, '}');
}

void advice_add_json(struct buffer *out, const struct answer *answer,
		     const struct findings *findings)
{
	SCOPED(buffer) text = { 0 };

	for (enum situation at = 0; at < SITUATION_COUNT; at++) {
		advice_add_situation(&text, answer->run, at);
		move_to_json(out, at ? "," : "{\"columns\":[", &text);
	}
	advice_add_legend(&text, answer->run);
	move_to_json(out, "],\"legend\":", &text);
	advice_add_summary(&text, answer);
	move_to_json(out, ",\"summary\":", &text);
	buffer_add_string(out, ",\"rows\":[");
	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
		add_json_row(out, answer, topic, findings);
	buffer_add_string(out, "],\"pitfalls\":[");
	for (size_t i = 0; i < answer->pitfall_count; i++) {
		buffer_add_string(out, i ? "," : "");
		add_json_pitfall(out, answer->run, &answer->pitfalls[i], findings);
	}
	buffer_add_string(out, "]}");
}
