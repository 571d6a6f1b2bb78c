# "make chaos" runs retrydrill's scenarios and the specs in chaos/, for one report. CONFIG names the config, and OUT the
# report's folder. FLAGS takes those of "retrydrill run", such as FLAGS="--strict --jobs 4".
# RETRYDRILL_SOURCE is retrydrill's source: a folder, a git URL with an optional #REF, or a .tar.gz.
export RETRYDRILL_SOURCE ?= @SOURCE@
CHAOS_CONFIG ?= @CONFIG@
CHAOS_OUT ?= @OUT@
CHAOS_FLAGS ?=
# Other targets may use the names CONFIG, OUT and FLAGS too, so only the command line and the environment set them for chaos.
chaos_value = $(if $(filter command environment,$(origin $(1))),$($(1)),$(CHAOS_$(1)))
chaos_word = '$(subst ','\'',$(call chaos_value,$(1)))'
chaos_args = -c $(call chaos_word,CONFIG) --out $(call chaos_word,OUT) $(call chaos_value,FLAGS)

.PHONY: chaos
chaos: ; sh chaos/build.sh && chaos/.build/retrydrill run $(chaos_args)
