package app

import (
	"context"
	"errors"
	"fmt"
	"image"

	"vitrine/engine"
	"vitrine/internal/host"
	"vitrine/internal/output"
)

// Headless is a workbench with no window. It belongs to the goroutine that started it.
type Headless struct {
	*App
	Screen *host.Offscreen
}

// StartHeadless starts a workbench of a size in pixels, with scale pixels to a dp.
// It supplies the config's GPU and Wake.
func StartHeadless(size image.Point, scale float32, config Config) (*Headless, error) {
	screen, err := host.OpenOffscreen(size, scale)
	if err != nil {
		return nil, &engine.UnsupportedError{Found: err.Error()}
	}
	if config.GPU, err = engine.StartWorker(engine.Options{Context: screen.Shared(), Limits: config.Limits}); err != nil {
		screen.Close()
		return nil, err
	}
	if most := config.GPU.Limits().Texture2D; max(size.X, size.Y) > most {
		config.GPU.Close()
		screen.Close()
		return nil, fmt.Errorf("a picture of %d × %d is too large; this device draws at most %d pixels a side", size.X, size.Y, most)
	}
	config.Wake = screen.Wake
	h := &Headless{New(config), screen}
	if err := screen.Show(h.App); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Settle runs frames until all is loaded and drawn exactly.
func (h *Headless) Settle(ctx context.Context) error { return h.Screen.RunUntil(ctx, h.Settled) }

// Picture settles, and returns what is on the screen, unless anything has failed.
func (h *Headless) Picture(ctx context.Context) (*image.RGBA, error) {
	if err := errors.Join(h.Settle(ctx), errors.Join(h.Errors()...)); err != nil {
		return nil, err
	}
	if only := h.config.Only; only != "" && h.panelOf(only) == nil {
		return nil, errors.New("the " + only + " panel has nothing to show of these paths. " + kindOf(only).Purpose)
	}
	return h.Screen.Image()
}

// WritePicture writes Picture as a PNG file.
func (h *Headless) WritePicture(ctx context.Context, path string) error {
	picture, err := h.Picture(ctx)
	if err != nil {
		return err
	}
	return output.PNG(path, picture)
}

// Close frees the workbench and its device.
func (h *Headless) Close() {
	h.App.Close()
	h.GPU().Close()
	h.Screen.Close()
}
