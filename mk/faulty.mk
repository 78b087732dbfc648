# The decoders that are wrong on purpose, for `run --decoder faulty:NAME`.

$(call target_program,perfconform-faulty,$(call sources_in,harness/decoders/faulty))

all: $(call target_files,perfconform-faulty)
