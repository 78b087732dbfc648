# `make repro` shows the bug that this suite began with: see scripts/repro.

.PHONY: repro
repro: $(BUILD)/perfconform $(call target_files,perfconform-faulty)
	@BUILD='$(BUILD)' scripts/repro
