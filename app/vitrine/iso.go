package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"vitrine/app/save"
	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
	"vitrine/engine/volume"
	"vitrine/internal/format"
	"vitrine/loaders"
)

func init() { subcommands = append(subcommands, isoCommand) }

// isoJob is what `vitrine iso` was asked for. Nil leaves the choice to the engine.
type isoJob struct {
	level   *float64
	backend *feedback.Backend
	region  *data.Box
	shaping volume.Shaping
	frame   int
	out     string
}

func isoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "iso PATH",
		Short:   "Extract an isosurface, measure it and save it as a mesh",
		Example: "  vitrine iso example:head --level 135 --cap -o skull.stl\n  vitrine iso scan.nii.gz --region 0,0,40,255,255,90 --json",
		Args:    needArgs(1),
	}
	opts, job := loadFlags(cmd), isoFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if job.out != "" {
			if _, err := checkOutput(job.out, paths, data.MeshExtensions...); err != nil {
				return err
			}
		}
		source, err := openVolume(cmd.Context(), *opts, paths...)
		if err != nil {
			return err
		}
		surface, fields, err := job.extract(cmd.Context(), source, cmd.ErrOrStderr())
		if err != nil {
			return fmt.Errorf("%s: %w", paths[0], err)
		}
		if job.out != "" {
			if err := save.File(cmd.Context(), job.out, surface); err != nil {
				return err
			}
		}
		return fields.print(cmd.OutOrStdout(), *asJSON)
	}
	return cmd
}

func isoFlags(cmd *cobra.Command) *isoJob {
	job, flags := &isoJob{}, cmd.Flags()
	levelFlag(flags, &job.level)
	flags.Func("backend", "run the stages by this `means`: feedback or compute (default: chosen for the device)", func(name string) error {
		backend, err := feedback.ParseBackend(name)
		job.backend = &backend
		return err
	})
	flags.Func("region", "only this box of voxel indexes, ends included: `x0,y0,z0,x1,y1,z1`", func(text string) error {
		job.region = &data.Box{}
		lo, hi := &job.region.Min, &job.region.Max
		if !scanNumbers(text, &lo[0], &lo[1], &lo[2], &hi[0], &hi[1], &hi[2]) || lo[0] >= hi[0] || lo[1] >= hi[1] || lo[2] >= hi[2] {
			return errors.New("give the least x, y and z and then the greatest, like 0,0,40,255,255,90")
		}
		return nil
	})
	shapingFlags(cmd, &job.shaping)
	flags.IntVar(&job.frame, "frame", 0, "which frame of a series, from 0")
	flags.StringVarP(&job.out, "output", "o", "", "write the mesh to this `file`: .stl, .ply, .obj, .glb or .vtp")
	return job
}

func shapingFlags(cmd *cobra.Command, s *volume.Shaping) {
	flags := cmd.Flags()
	flags.BoolVar(&s.Cap, "cap", false, "close the surface at the faces of the volume or region, and at the clip plane")
	flags.Func("clip", "cut away the world's points where ax + by + cz > d: `a,b,c,d`", func(text string) error {
		if n := &s.Clip.Normal; !scanNumbers(text, &n[0], &n[1], &n[2], &s.Clip.Offset) || n.Len() == 0 {
			return errors.New("give a direction and an offset, like 0,0,1,40 to cut above z = 40")
		}
		return nil
	})
	flags.Func("piece", "keep only the connected piece nearest to this world position: `x,y,z`", func(text string) error {
		if s.OnePiece = true; !scanNumbers(text, &s.Piece[0], &s.Piece[1], &s.Piece[2]) {
			return errors.New("give a position, like 10,-4.5,30")
		}
		return nil
	})
	flags.Func("fragments", "drop the pieces with less than this `percentage` of the largest one's area", func(text string) error {
		if !scanNumbers(strings.TrimSuffix(text, "%"), &s.Fragments) || s.Fragments < 0 || s.Fragments > 100 {
			return errors.New("give a percentage from 0 to 100")
		}
		s.Fragments /= 100
		return nil
	})
	flags.Func("smooth", "smooth the surface in so many `passes`, keeping its size", func(text string) (err error) {
		if s.Smoothing, err = strconv.Atoi(text); err != nil || s.Smoothing < 0 || s.Smoothing > volume.MostSmoothing {
			return fmt.Errorf("give a number of passes up to %d, such as 20", volume.MostSmoothing)
		}
		return nil
	})
}

func openVolume(ctx context.Context, opts loaders.Options, paths ...string) (*data.Volume, error) {
	return openAs[*data.Volume](ctx, opts, paths, "only a volume has an isosurface")
}

func (job *isoJob) extract(ctx context.Context, source *data.Volume, warnings io.Writer) (*data.Mesh, report, error) {
	dev, err := engine.Open(engine.Options{})
	if err != nil {
		return nil, nil, err
	}
	defer dev.Close()
	uploaded, err := volume.Upload(ctx, dev, source, job.frame)
	if err != nil {
		return nil, nil, err
	}
	level := *cmp.Or(job.level, &uploaded.DefaultLevel)
	if uploaded.Stride > 1 && job.region != nil {
		uploaded.Release()
		if uploaded, err = volume.UploadRegion(ctx, dev, source, job.frame, job.region); err != nil {
			return nil, nil, err
		}
	}
	if uploaded.Stride > 1 {
		return nil, nil, fmt.Errorf("a volume of %s does not fit this device at full resolution; choose a smaller --region", source.Summary())
	}
	if job.backend == nil {
		job.backend = new(volume.ChooseBackend(dev))
	}
	surface := volume.NewSurface(uploaded, *job.backend)
	surface.Shaping = job.shaping
	start := time.Now()
	if err := errors.Join(surface.Extract(ctx, level, job.region), dev.Finish()); err != nil {
		return nil, nil, err
	}
	took := time.Since(start)
	if surface.Triangles == 0 && job.region != nil {
		fmt.Fprintf(warnings, "vitrine: level %s gives no surface in that region, which counts voxels from 0; the volume is %s\n", format.Number(level), source.Summary())
	} else if surface.Triangles == 0 {
		fmt.Fprintf(warnings, "vitrine: level %s gives no surface; the volume is %s, with values from %s to %s\n",
			format.Number(level), source.Summary(), format.Number(uploaded.Min), format.Number(uploaded.Max))
	}
	extracted, err := surface.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	return extracted, slices.Concat(
		report{{Name: "level", Value: level}, {Name: "backend", Value: job.backend.String()}},
		describeMesh(extracted),
		report{{Name: "ms", Value: milliseconds(took)}},
	), nil
}

func describeMesh(m *data.Mesh) report {
	area, enclosed := m.Measure()
	var lo, hi any
	if bounds := m.Bounds(); len(m.Triangles) > 0 {
		lo, hi = bounds.Min, bounds.Max
	}
	return report{
		{Name: "triangles", Value: len(m.Triangles)},
		{Name: "vertices", Value: len(m.Positions)},
		{Name: "area", Value: area},
		{Name: "volume", Value: math.Abs(enclosed)},
		{Name: "bounds_min", Value: lo},
		{Name: "bounds_max", Value: hi},
	}
}
