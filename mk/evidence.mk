# Judging real decoders, and checking the suite against other sources

.PHONY: conformance repro matrix native-twins baselines matrix-ci perf-mutants census \
	recordings check-recordings witness witnesses unknown-names always-check-header

PERF ?= perf
ONLY ?= *
SITES ?= *

# In the environment, the globs are safe from the shell.
matrix baselines: export B := $(B)
perf-mutants: export SITES := $(SITES)
perf-mutants: export ONLY := $(ONLY)

# PERF= leaves perf out. The results stay in $(BUILD)/conformance, as JSON and as a page.
conformance: all ## judge the reference decoder on each target, and PERF; ONLY='branch/*' chooses cases
	@PERF='$(PERF)' ONLY='$(ONLY)' MISSING_TARGETS='$(MISSING_TARGETS)' \
	MISSING_PACKAGES='$(foreach target,$(MISSING_TARGETS),$(call target_packages,$(target)))' \
	EVERY_TARGET=$(if $(filter file,$(origin TARGETS)),,1) \
		scripts/conformance $(BUILD)/perfconform $(BUILD)/conformance $(CROSS_TARGETS)

repro: $(BUILD)/perfconform $(call target_files,perfconform-faulty) ## show the bug that this suite began with
	@BUILD='$(BUILD)' scripts/repro

RUN_MATRIX = set -f; BUILD='$(BUILD)' scripts/matrix $$B

matrix: all ## hold each real decoder to its baseline; B='perf-*-s390x' chooses some
	@$(RUN_MATRIX)
	@$(if $(B),,tests/witness/native-twins)

baselines: all ## rewrite those baselines
	@$(RUN_MATRIX) --update

matrix-ci: all ## the part of the matrix that CI holds
	@$(RUN_MATRIX) --ci

native-twins: ## compare what perf says of each twin on a machine of its own byte order
	@tests/witness/native-twins

# KERNEL_TREE names a tree other than Debian's linux-source-6.12.
perf-mutants: all ## break each byte-order site of perf, or SITES='*mmap2*', and count what is caught
	@PYTHONDONTWRITEBYTECODE=1 nice tests/perf-mutants/measure.py --build '$(BUILD)' \
		--sites "$$SITES" --cases "$$ONLY" $(if $(KERNEL_TREE),--tree $(KERNEL_TREE))

$(call program,census,$(wildcard tests/census/*.c))
census: $(BUILD)/census ## the tool that lists the structural traits of recordings

RECORDED := $(BUILD)/recordings

# KERNEL_TREE=DIR takes the PowerPC kernel and perf from there.
recordings: $(BUILD)/perfconform ## record on real kernels under qemu-system; GUESTS='NAME...' chooses some
	suite/recordings/record $(if $(KERNEL_TREE),--tree '$(KERNEL_TREE)') $(RECORDED) $(GUESTS)
	@$(MAKE) --no-print-directory check-recordings

# Our reader lists each recording, and other sources then check that listing.
check-recordings: $(BUILD)/perfconform ## check those recordings again
	@status=0; for each in $(RECORDED)/*/*/; do \
		$(BUILD)/perfconform dump "$${each}perf.data" >"$${each%/}.jsonl" || status=1; done; \
	python3 -B tests/witness/recordings.py $(RECORDED)/*/*/ && exit $$status

# The compiler witness takes the newest perf_event.h that is installed, or the one in
# KERNEL_TREE=DIR, a kernel's source or headers.
UAPI_HEADER := include/uapi/linux/perf_event.h
PERF_EVENT_H ?= $(if $(KERNEL_TREE),$(abspath $(KERNEL_TREE)/$(UAPI_HEADER)),$(lastword \
	/usr/include/linux/perf_event.h \
	$(shell printf '%s\n' $(wildcard /usr/src/linux-headers-*-common/$(UAPI_HEADER)) | sort -V)))

# perf's own structs for records are only in a kernel's source.
LIBPERF_INCLUDE := $(if $(KERNEL_TREE),$(abspath $(wildcard $(KERNEL_TREE)/tools/lib/perf/include)))
LIBPERF_EVENT_H := $(if $(LIBPERF_INCLUDE),$(LIBPERF_INCLUDE)/perf/event.h)

# So are those of the s390 and POWER drivers.
PAYLOAD_STRUCTS_H := $(if $(wildcard $(KERNEL_TREE)/arch/s390/kernel/perf_cpum_cf.c),$(abspath \
	$(BUILD)/witness-payloads.h))

# Members that came after Linux 6.1. The preprocessor cannot ask whether a struct has one.
WITNESS_OPTIONAL := config3 config4 aux_start_paused defer_callchain sample_simd_regs_enabled \
	perf_record_schedstat_domain

$(BUILD)/witness-header.h: always-check-header
	@mkdir -p $(@D)
	@test -r '$(PERF_EVENT_H)' || { echo 'cannot read $(PERF_EVENT_H)' >&2; exit 66; }
	@{ echo '#define PERF_EVENT_H "$(PERF_EVENT_H)"'; \
		$(if $(LIBPERF_EVENT_H),echo '#define LIBPERF_EVENT_H "$(LIBPERF_EVENT_H)"';) \
		$(if $(PAYLOAD_STRUCTS_H),echo '#define PAYLOAD_STRUCTS_H "$(PAYLOAD_STRUCTS_H)"' && \
			tests/witness/payload-structs '$(KERNEL_TREE)' >$(PAYLOAD_STRUCTS_H) || exit;) \
		for member in $(WITNESS_OPTIONAL); do \
		! grep -qw $$member '$(PERF_EVENT_H)' $(LIBPERF_EVENT_H) || echo "#define HAVE_$$member"; done; } >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

WITNESS_SOURCES := tests/witness/witness.c tests/witness/perf_records.c tests/witness/payloads.c
$(call target_program,witness,$(WITNESS_SOURCES),\
	-include $(BUILD)/witness-header.h $(addprefix -isystem ,$(LIBPERF_INCLUDE)))
$(foreach target,$(BUILT_TARGETS),$(addprefix $(call target_directory,$(target))/witness/,\
	$(WITNESS_SOURCES:.c=.o))): $(BUILD)/witness-header.h

witness: $(call target_files,witness) ## the compiler witness, for the host and each target

$(call program,unknown-names,tests/witness/unknown_names.c tests/support/kernel_names.c)

unknown-names: $(BUILD)/unknown-names ## list the record types, features, members and bits of KERNEL_TREE that we lack
	$(if $(KERNEL_TREE),,$(error set KERNEL_TREE to a kernel's source))
	@$< '$(KERNEL_TREE)'

# Debian's newest perf is fetched for x86_64 and s390x, unless the sysroots are named.
LE_SYSROOT ?= $$(scripts/fetch-perf sid amd64)
BE_SYSROOT ?= $$(scripts/fetch-perf sid s390x)

$(call program,perf-agreement,tests/witness/perf_agreement.c)

witnesses: all check-recordings witness $(BUILD)/perf-agreement ## rewrite docs/witnesses.md from KERNEL_TREE and RECORDINGS='FILE...'
	little=$(LE_SYSROOT) && big=$(BE_SYSROOT) && scripts/witness-table $(BUILD) \
		$(BUILD)/targets/$(HOST_TARGET)/witness "$$little" "$$big" $(RECORDINGS) \
		>$(BUILD)/witnesses.md
	mv $(BUILD)/witnesses.md docs/witnesses.md
