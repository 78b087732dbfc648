/* What the plug-in and the adapter both know. */
#ifndef HARNESS_DECODERS_PERF_PLUGIN_H
#define HARNESS_DECODERS_PERF_PLUGIN_H

#define OFF_CPU_EVENT "offcpu-time"
/* Starts each of the plug-in's lines, among perf's own. */
#define PLUGIN_MARKER "perfconform: "

#endif
