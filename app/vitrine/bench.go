package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"vitrine/engine"
	"vitrine/engine/data"
)

func init() { subcommands = append(subcommands, benchCommand) }

// workloads holds what `vitrine bench` can time, by name; a bench_*.go file adds its own in init.
var workloads = map[string]func(context.Context, *bench) error{}

// bench is one run of one workload.
type bench struct {
	dev      *engine.Device
	dir      string // holds the inputs
	workload string
	out      io.Writer
}

const benchRuns = 9

// measure reports the median time of run, and the check value that it returned last.
func (b *bench) measure(run func() (result any, err error), notes ...data.Field) error {
	times, result, err := b.sample(benchRuns, run)
	if err != nil {
		return err
	}
	return b.report(times[len(times)/2], result, notes...)
}

// sample warms up once, then times each run until the GPU has finished. The times are sorted.
func (b *bench) sample(runs int, run func() (any, error)) (times []time.Duration, result any, err error) {
	for range 1 + runs {
		start := time.Now()
		if result, err = run(); err != nil {
			return nil, nil, err
		}
		if err := b.dev.Finish(); err != nil {
			return nil, nil, err
		}
		times = append(times, time.Since(start))
	}
	return slices.Sorted(slices.Values(times[1:])), result, nil
}

// sampleWarm is sample once the GPU has been busy for a while. An idle one lowers its clock, and a load leaves it idle.
// The first times are those of the round that found it so.
func (b *bench) sampleWarm(runs int, run func() (any, error)) (first, times []time.Duration, err error) {
	const warming = 500 * time.Millisecond
	began := time.Now()
	first, _, err = b.sample(runs, run)
	times = first
	for warm := b.dev.Info.Software; err == nil && !warm; {
		warm = time.Since(began) > warming
		times, _, err = b.sample(runs, run)
	}
	return first, times, err
}

func (b *bench) report(took time.Duration, result any, notes ...data.Field) error {
	return append(report{
		{Name: "workload", Value: b.workload},
		{Name: "peer", Value: "vitrine"},
		{Name: "ms", Value: milliseconds(took)},
		{Name: "result", Value: result},
		{Name: "device", Value: b.dev.Info.Renderer},
	}, notes...).print(b.out, true)
}

func milliseconds(d time.Duration) float64 { return math.Round(d.Seconds()*1e6) / 1e3 }

func benchCommand() *cobra.Command {
	known := slices.Sorted(maps.Keys(workloads))
	cmd := &cobra.Command{
		Use:     "bench DIR [WORKLOAD...]",
		Short:   "Time the engine on the benchmark inputs in a folder",
		Long:    "Time the engine, and print one line of JSON for each workload: " + strings.Join(known, ", ") + ".",
		Example: "  vitrine bench inputs isosurface iso-frame",
		Args:    needArgs(1),
	}
	cmd.Flags().Bool("json", true, "print JSON, as this command always does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		names := args[1:]
		if len(names) == 0 {
			names = known
		}
		for _, name := range names {
			if workloads[name] == nil {
				return usagef("there is no workload %q; choose from %s", name, strings.Join(known, ", "))
			}
		}
		for _, name := range names {
			if err := runWorkload(cmd.Context(), &bench{dir: args[0], workload: name, out: cmd.OutOrStdout()}); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	}
	return cmd
}

// runWorkload gives each workload a fresh device, so that none leaves memory or answers to the next.
func runWorkload(ctx context.Context, b *bench) (err error) {
	if b.dev, err = engine.Open(engine.Options{}); err != nil {
		return err
	}
	defer b.dev.Close()
	return workloads[b.workload](ctx, b)
}
