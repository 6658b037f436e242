package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"vitrine/app/rank"
	"vitrine/app/save"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/loaders/snapshots"
)

func init() { subcommands = append(subcommands, clusterCommand) }

// clusterRun is one use of `vitrine cluster`.
type clusterRun struct {
	rank.Settings
	path, connectionFile, out string
	ranks, frames             int
	orbit                     float64
	size                      *image.Point
	clusterChoices
}

func clusterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cluster [PATH]",
		Short: "Render a simulation or a volume on MPI ranks of this machine",
		Long: "Show a volume, run a Tipsy or Gadget snapshot or " + rank.BuiltIn + ", or attach to your own " + data.SimulationPrefix + "NAME,\n" +
			"until interrupted, and write a connection file to watch and steer by. With --frames or -o, stop after those frames instead.",
		Example: "  vitrine cluster -n 4\n  vitrine cluster -n 3 galaxy.tipsy --steps 0 --frames 1 -o galaxy.png\n" +
			"  vitrine cluster -n 4 big.nrrd --mode volume -o big.png\n  vitrine cluster -n 2 simulation:heat --set power=2",
		Args: cobra.MaximumNArgs(1),
	}
	c, flags := &clusterRun{size: sizeFlag(cmd, image.Pt(1280, 720))}, cmd.Flags()
	c.AddTo(flags)
	flags.IntVarP(&c.ranks, "ranks", "n", 0, "how many ranks (default: up to 4 where MPI is installed)")
	flags.IntVar(&c.frames, "frames", 0, "stop after so many frames")
	flags.Float64Var(&c.orbit, "orbit", 0, "turn the camera by so many `degrees` a second, as a viewer who drags does")
	flags.StringVar(&c.connectionFile, "connection", "", "the connection `file` to write (default vitrine-run-PID.json)")
	flags.StringVarP(&c.out, "output", "o", "", "the `file` to write: the last frame as .png, or the particles as .tipsy or .gadget")
	c.addChoices(flags)
	asJSON := flags.Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		c.path = append(paths, rank.BuiltIn)[0]
		if err := c.settle(flags.Changed); err != nil {
			return err
		}
		rank.AnnounceWait(cmd.ErrOrStderr(), c.path)
		run, cleanUp, err := c.start(cmd.Context())
		if err != nil {
			return err
		}
		defer cleanUp()
		measured, err := c.watch(cmd.Context(), run, cmd.ErrOrStderr())
		if why := run.Close(); err != nil {
			return run.About.Explain(cmp.Or(why, err))
		}
		return measured.print(cmd.OutOrStdout(), *asJSON)
	}
	return cmd
}

// settle checks the flags, and fills in the defaults that depend on others.
func (c *clusterRun) settle(given func(flag string) bool) error {
	if !given("ranks") {
		if c.ranks = 1; session.CanLaunch() == nil {
			c.ranks = min(runtime.NumCPU(), 4)
		}
	}
	switch err := c.Check(); {
	case err != nil:
		return usageError{err}
	case c.ranks < 1 || c.ranks > session.MostRanks:
		return usagef("-n must be between 1 and %d", session.MostRanks)
	case given("frames") && c.frames < 1:
		return usagef("--frames must be at least 1")
	case math.IsNaN(c.orbit) || math.IsInf(c.orbit, 0):
		return usagef("--orbit must be a number")
	case link.Fit(*c.size) != *c.size:
		return usagef("--size may have up to %d pixels a side, and %d in all", link.MostSide, link.MostPixels)
	}
	if c.out != "" {
		if _, err := checkOutput(c.out, []string{c.path}, append([]string{".png"}, snapshots.Extensions()...)...); err != nil {
			return err
		}
		c.frames = max(c.frames, 1)
	}
	if c.frames == 0 {
		c.connectionFile = cmp.Or(c.connectionFile, rank.ConnectionFile())
	}
	return nil
}

func (c *clusterRun) start(ctx context.Context) (run *session.Session, cleanUp func(), err error) {
	if c.ranks > 1 {
		run, err = session.Launch(ctx, c.ranks, c.connectionFile, append(c.Args(), "--", c.path)...)
		return run, func() {}, err
	}
	config, cleanUp := c.Config(c.path, c.connectionFile)
	run, err = session.InProcess(ctx, config)
	return run, cleanUp, err
}

func (c *clusterRun) watch(ctx context.Context, run *session.Session, progress io.Writer) (report, error) {
	if snapshots.Writes(c.out) && run.About.Origin != link.Stepped {
		return nil, fmt.Errorf("%s: only a snapshot that Vitrine simulates can be saved as one; write a .png", c.path)
	}
	look, err := c.look(c.path, &run.About)
	if err == nil {
		err = c.steer(c.path, run.Client)
	}
	if err != nil {
		return nil, err
	}
	if c.frames == 0 {
		rank.Announce(progress, c.ranks, c.connectionFile)
		select {
		case <-ctx.Done():
		case <-run.Done():
			if end, told := errors.AsType[*link.EndError](run.Err()); !told || end.Failed {
				return nil, run.Err()
			}
			fmt.Fprintf(progress, "Done: %s.\n", run.Err())
		}
		status := cmp.Or(run.Status(), &link.Status{})
		return c.describe(run, status, &link.Status{}, status.Frames, rate(status.Frames, status.Clock), rate(status.Step, status.Clock)), nil
	}
	f := &filming{clusterRun: c, run: run.Client, view: link.View{Size: *c.size, Grid: look, Camera: run.About.Camera(float64(c.size.X) / float64(c.size.Y))}}
	if err := f.film(ctx); err != nil {
		return nil, err
	}
	if err := c.write(ctx, run, f.last); err != nil {
		return nil, err
	}
	status := *run.Status()
	status.Progress = f.last.Progress
	return c.describe(run, &status, &f.warm, c.frames, f.framesASecond, f.stepsASecond), nil
}

func (c *clusterRun) write(ctx context.Context, run *session.Session, last *link.Frame) error {
	switch {
	case c.out == "":
		return nil
	case !snapshots.Writes(c.out):
		return save.File(ctx, c.out, last.Picture)
	}
	snapshot, err := run.Snapshot(ctx)
	if err != nil {
		return err
	}
	return save.File(ctx, c.out, snapshot)
}

func rate(count int, took time.Duration) float64 {
	return math.Round(100*float64(count)/max(took.Seconds(), 1e-9)) / 100
}

func (c *clusterRun) describe(run *session.Session, status, since *link.Status, frames int, fps, stepsASecond float64) report {
	var stages report
	for stage := range link.StageCount {
		stages = append(stages, data.Field{Name: stage.String(), Value: milliseconds(status.Totals[stage].Mean(since.Totals[stage]))})
	}
	shown := data.Field{Name: "particles", Value: run.About.Particles}
	if grid := run.About.Grid; grid != nil {
		shown = data.Field{Name: "dims", Value: grid.Dims}
	}
	all := report{
		{Name: "ranks", Value: len(run.About.Ranks)}, shown,
		{Name: "frames", Value: frames}, {Name: "fps", Value: fps},
	}
	if run.About.Origin != link.Still {
		all = append(all, report{{Name: "steps", Value: status.Step}, {Name: "steps_per_second", Value: stepsASecond}, {Name: "time", Value: status.Time}}...)
	}
	if run.About.Origin == link.Stepped {
		all = append(all, data.Field{Name: "energy_drift", Value: status.EnergyDrift})
	}
	if len(status.Parameters) > 0 {
		var parameters report
		for _, p := range status.Parameters {
			parameters = append(parameters, data.Field{Name: p.Name, Value: p.Value})
		}
		all = append(all, data.Field{Name: "parameters", Value: parameters})
	}
	return append(all, report{
		{Name: "stages_ms", Value: stages}, {Name: "device", Value: run.About.Ranks[0].Device},
	}...)
}
