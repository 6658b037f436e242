package main

import (
	"image"
	"time"

	"github.com/spf13/cobra"

	"vitrine/app"
	"vitrine/loaders"
)

func init() { subcommands = append(subcommands, renderCommand) }

type rendering struct {
	opts            *loaders.Options
	size            *image.Point
	config          app.Config
	out, panel      string
	scale           float32
	tour, turntable bool
	duration        time.Duration
}

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render [PATH...] -o OUT",
		Short: "Draw the workbench, or one panel, as it would open on these paths",
		Long:  "Draw the workbench or one panel as a PNG picture. To .mp4 or .gif, film a workspace's presentation or a turntable.",
		Example: `  vitrine render example:head -o workbench.png
  vitrine render scan.nii.gz --panel iso --bare --size 1920x1080 -o surface.png
  vitrine render example:head --panel iso --bare --turntable -o head.mp4
  vitrine render talk.vitrine -o talk.mp4`,
	}
	r, flags := rendering{opts: loadFlags(cmd), size: sizeFlag(cmd, windowSize)}, cmd.Flags()
	flags.StringVarP(&r.out, "output", "o", "", "the `file` to write: .png, .mp4 or .gif")
	flags.StringVar(&r.panel, "panel", "", "draw only this panel, such as iso, slice or heatmap")
	flags.BoolVar(&r.config.Bare, "bare", false, "leave out the panels' controls")
	flags.BoolVar(&r.config.Light, "light", false, "use the light theme")
	flags.Float32Var(&r.scale, "scale", 1, "size of the text and the controls")
	flags.BoolVar(&r.tour, "tour", false, "draw or film the built-in presentation")
	flags.BoolVar(&r.turntable, "turntable", false, "film one turn of the camera")
	flags.DurationVar(&r.duration, "duration", 0, "length of a video, such as 10s (default 8s a turn, 5.5s a scene)")
	cmd.RunE = r.run
	return cmd
}

func (r *rendering) run(cmd *cobra.Command, paths []string) error {
	if r.out == "" {
		return usagef("name the file to write with -o")
	}
	extension, err := checkOutput(r.out, paths, ".png", ".mp4", ".gif")
	switch {
	case err != nil:
		return err
	case !(r.scale >= 0.25 && r.scale <= 16):
		return usagef("--scale must be between 0.25 and 16")
	case r.turntable && extension == ".png":
		return usagef("a turntable is a video; end the output's name in .mp4 or .gif")
	case r.panel != "":
		if r.config.Only, err = app.FindPanel(r.panel); err != nil {
			return usageError{err}
		}
	}
	workbench, err := app.StartHeadless(*r.size, r.scale, r.config)
	if err != nil {
		return err
	}
	defer workbench.Close()
	if r.tour {
		workbench.LoadTour()
	}
	if workbench.Open(*r.opts, paths...); extension == ".png" {
		return workbench.WritePicture(cmd.Context(), r.out)
	}
	return workbench.WriteVideo(cmd.Context(), r.out, r.turntable, r.duration)
}
