# `make matrix` holds every build of perf to its baseline, and `make matrix B='perf-*-s390x'` only
# those. `make baselines` rewrites the baselines instead. See docs/matrix.md.

# In the environment, the globs are safe from the shell.
matrix baselines: export B := $(B)
RUN_MATRIX = set -f; BUILD='$(BUILD)' scripts/matrix $$B

.PHONY: matrix native-twins baselines matrix-ci

matrix: all
	@$(RUN_MATRIX)
	@$(if $(B),,tests/witness/native-twins)

# What perf says of each twin on a machine of its own byte order. `make matrix` ends with it.
native-twins:
	@tests/witness/native-twins

baselines: all
	@$(RUN_MATRIX) --update

matrix-ci: all
	@BUILD='$(BUILD)' scripts/matrix --ci
