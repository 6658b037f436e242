package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"vitrine/app/open"
	"vitrine/app/save"
	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/replay"
	"vitrine/internal/output"
	"vitrine/loaders"
)

func init() { subcommands = append(subcommands, replayCommand) }

// replayJob is what `vitrine replay` was asked for.
type replayJob struct {
	out, at, from, to string
	clip              replay.Clip
}

// replayFlags lists the flags that have a meaning for each kind of output.
var replayFlags = map[string][]string{
	".png":     {"at", "region", "scale", "view"},
	".mp4":     {"from", "to", "duration", "region", "scale", "view"},
	".gif":     {"from", "to", "duration", "region", "scale", "view"},
	".parquet": {},
}

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay PATH... -o OUT",
		Short: "Write a canvas history as a picture, a video or a packed log",
		Long: "Write a canvas at one time (.png), a span of its history (.mp4, .gif), or all of it, packed (.parquet).\n" +
			"A time is a date and time in UTC, Unix milliseconds, a time from the start (90m), a share (50%), or \"fullest\".",
		Example: "  vitrine replay example:canvas --at fullest --scale 2 -o canvas.png\n" +
			"  vitrine replay place/ -o place.parquet\n" +
			"  vitrine replay place.parquet --region 0,0,199,149 --from 24h --to 48h --duration 10s --scale 4 -o corner.mp4",
		Args: needArgs(1),
	}
	job, flags := replayJob{clip: replay.Clip{View: replay.Colors, Duration: 30 * time.Second}}, cmd.Flags()
	opts, asJSON := loadFlags(cmd), flags.Bool("json", false, "print JSON")
	flags.StringVarP(&job.out, "output", "o", "", "the `file` to write: .png, .mp4, .gif or .parquet")
	flags.StringVar(&job.at, "at", "", "the `time` of a picture (default: the end)")
	flags.StringVar(&job.from, "from", "", "the `time` at which a video starts (default: the start)")
	flags.StringVar(&job.to, "to", "", "the `time` at which a video ends (default: the end)")
	flags.IntVar(&job.clip.Scale, "scale", 1, "how many times each pixel is enlarged")
	flags.Func("duration", "`length` of a video, such as 10s or 2m (default 30s)", job.setDuration)
	flags.Func("region", "only this box of pixels, ends included: `x0,y0,x1,y1`", job.setRegion)
	flags.Func("view", "`what` the colours show: colour, heat or age", job.setView)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if job.out == "" {
			return usagef("name the file to write with -o")
		}
		extension, err := checkOutput(job.out, paths, ".png", ".mp4", ".gif", ".parquet")
		if err != nil {
			return err
		}
		for _, name := range append([]string{"at"}, replayFlags[".gif"]...) {
			if flags.Changed(name) && !slices.Contains(replayFlags[extension], name) {
				return usagef("--%s has no meaning for a %s file", name, extension)
			}
		}
		if job.clip.Scale < 1 {
			return usagef("--scale must be 1 or more")
		}
		for _, text := range []string{job.at, job.from, job.to} { // before a long import
			if _, err := timeIn(cmd.Context(), anyHistory(), text, 0); err != nil {
				return usageError{err}
			}
		}
		opts.As = data.KindEvents
		if err := output.Check(job.out, slices.Concat(open.Split(*opts, paths...)...)...); err != nil {
			return err
		}
		events, err := openEvents(cmd.Context(), *opts, paths)
		if err != nil {
			return err
		}
		if warning := events.Source.Warning(); warning != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), "vitrine:", warning)
		}
		if extension == ".parquet" {
			err = save.File(cmd.Context(), job.out, events)
		} else {
			err = job.draw(cmd.Context(), events, extension == ".png")
		}
		if err != nil {
			return err
		}
		return infoOf(events).print(cmd.OutOrStdout(), *asJSON)
	}
	return cmd
}

// openEvents reads a history from whatever table the paths hold.
func openEvents(ctx context.Context, opts loaders.Options, paths []string) (*data.Events, error) {
	opts.As = data.KindEvents
	return openAs[*data.Events](ctx, opts, paths, "a replay needs a table of time, x, y and color")
}

func (j *replayJob) setDuration(text string) (err error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	if j.clip.Duration, err = time.ParseDuration(text); err != nil || j.clip.Duration <= 0 || j.clip.Duration > replay.LongestDuration {
		return errors.New("write it like 10s or 2m, up to 1h")
	}
	return nil
}

func (j *replayJob) setRegion(text string) error {
	var x0, y0, x1, y1 int32
	if _, err := fmt.Sscanf(text+"\n", "%d,%d,%d,%d\n", &x0, &y0, &x1, &y1); err != nil || x1 < x0 || y1 < y0 {
		return errors.New("write it like 0,0,199,149, the least x and y first")
	}
	j.clip.Region = image.Rect(int(x0), int(y0), int(x1)+1, int(y1)+1)
	return nil
}

func (j *replayJob) setView(text string) error {
	if j.clip.View = replay.View(strings.Replace(text, "color", "colour", 1)); !slices.Contains(replay.Views, j.clip.View) {
		return errors.New("use colour, heat or age")
	}
	return nil
}

// anyHistory stands in for the real one while times are only checked.
func anyHistory() *data.Events {
	events := &data.Events{Bounds: image.Rect(0, 0, 1, 1), Palette: data.Palette16}
	events.Append(time.Date(2022, time.April, 3, 17, 30, 0, 0, time.UTC).UnixMilli(), image.Point{}, 0)
	return events
}

func timeIn(ctx context.Context, events *data.Events, text string, otherwise int64) (int64, error) {
	switch text {
	case "":
		return otherwise, nil
	case "fullest":
		return replay.Fullest(ctx, events)
	}
	return events.ParseTime(text)
}

func (j *replayJob) draw(ctx context.Context, events *data.Events, still bool) (err error) {
	clip, b := j.clip, events.Bounds
	if clip.Region = cmp.Or(clip.Region, b); !clip.Region.Overlaps(b) {
		return fmt.Errorf("--region lies outside the canvas, which is %d,%d,%d,%d", b.Min.X, b.Min.Y, b.Max.X-1, b.Max.Y-1)
	}
	if clip.From, err = timeIn(ctx, events, j.from, events.Start); err != nil {
		return err
	}
	if clip.To, err = timeIn(ctx, events, cmp.Or(j.at, j.to), events.End()); err != nil {
		return err
	}
	gpu, err := engine.StartWorker(engine.Options{})
	if err != nil {
		return err
	}
	defer gpu.Close()
	var log *replay.Log
	err = gpu.Do(ctx, func(ctx context.Context, dev *engine.Device) (err error) {
		if log, err = replay.Upload(ctx, dev, events); err == nil && !still && clip.To < clip.From {
			err = log.Prepare(ctx, clip.View)
		}
		return err
	})
	if err != nil {
		return err
	}
	if !still {
		return log.Film(ctx, gpu, clip, j.out)
	}
	picture, err := log.Still(ctx, gpu, clip)
	if err != nil {
		return err
	}
	return output.PNG(j.out, picture)
}
