package main

import (
	"context"
	"image/color"
	"path/filepath"
	"slices"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/loaders"
)

func init() {
	workloads["isosurface"] = benchIsosurface
	workloads["iso-frame"] = benchIsoFrame
	workloads["raycast"] = benchRayCast(volume.Direct, "Automatic")
	workloads["raycast-see-through"] = benchRayCast(volume.Direct, "MR see-through")
	workloads["raycast-maximum"] = benchRayCast(volume.Maximum, "Automatic")
}

func (b *bench) gyroid(ctx context.Context) (*volume.Volume, error) {
	source, err := openVolume(ctx, loaders.Options{}, filepath.Join(b.dir, "gyroid.npy"))
	if err != nil {
		return nil, err
	}
	return volume.Upload(ctx, b.dev, source, 0)
}

// benchLevels gives each run a level of its own, as a drag does, and the last the peers' level.
func benchLevels() (next func() float64) {
	left := 1 + benchRuns
	return func() float64 {
		left--
		return 0.1 - 0.002*float64(left)
	}
}

func benchIsosurface(ctx context.Context, b *bench) error {
	gyroid, err := b.gyroid(ctx)
	if err != nil {
		return err
	}
	surface, level := volume.NewSurface(gyroid, volume.ChooseBackend(b.dev)), benchLevels()
	return b.measure(func() (any, error) {
		err := surface.Extract(ctx, level(), nil)
		return surface.Triangles, err
	}, data.Field{Name: "backend", Value: surface.Backend().String()})
}

func benchIsoFrame(ctx context.Context, b *bench) error {
	level := benchLevels()
	return b.frames(ctx, func(_ *volume.Volume, scene *volume.Scene) { scene.Level = level() })
}

// benchRayCast renders with a preset, as the camera turns.
func benchRayCast(mode volume.Mode, preset string) func(context.Context, *bench) error {
	return func(ctx context.Context, b *bench) error {
		return b.frames(ctx, func(gyroid *volume.Volume, scene *volume.Scene) {
			presets := gyroid.Presets()
			scene.Transfer = presets[slices.IndexFunc(presets, func(p volume.Preset) bool { return p.Name == preset })].Transfer
			scene.Mode, scene.Window, scene.Camera = mode, gyroid.DefaultWindow, scene.Camera.Orbit(0.01, 0)
		})
	}
}

// frames times ray cast pictures of the gyroid, each after a change. The result is the number of pixels that it covers.
func (b *bench) frames(ctx context.Context, change func(*volume.Volume, *volume.Scene)) error {
	gyroid, err := b.gyroid(ctx)
	if err != nil {
		return err
	}
	target, err := b.dev.NewTarget(engine.TargetDesc{Width: 1920, Height: 1080})
	if err != nil {
		return err
	}
	lo, hi := gyroid.Data.Bounds()
	scene := volume.Scene{Camera: view.DefaultCamera().Fit(lo, hi, 1920.0/1080), Background: color.Transparent}
	renderer := volume.NewRenderer(b.dev)
	times, _, err := b.sample(benchRuns, func() (any, error) {
		change(gyroid, &scene)
		return nil, renderer.RayCast(ctx, target, gyroid, scene)
	})
	if err != nil {
		return err
	}
	picture, err := target.Image()
	if err != nil {
		return err
	}
	covered := 0
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		covered += int(picture.Pix[alpha] / 255)
	}
	return b.report(times[len(times)/2], covered)
}
