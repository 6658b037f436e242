package replay

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"golang.org/x/image/draw"

	"vitrine/engine"
	"vitrine/internal/progress"
	"vitrine/internal/video"
)

// Clip is a part of a history to export.
type Clip struct {
	Region   image.Rectangle
	View     View
	From, To int64 // in Unix milliseconds; it plays backward if To is the earlier
	Duration time.Duration
	Scale    int // how many times each pixel is enlarged
}

// The limits of a clip.
const (
	LongestSide     = 16384
	LongestDuration = time.Hour
)

// Check refuses a clip whose pictures are too large once they are enlarged.
func (c Clip) Check() error {
	if size := c.Region.Size(); min(size.X, size.Y, c.Scale) < 1 || max(size.X, size.Y) > LongestSide/c.Scale {
		return fmt.Errorf("%d × %d pixels enlarged %d times are outside the limit of 1 to %d a side; choose another region or scale",
			size.X, size.Y, c.Scale, LongestSide)
	}
	return nil
}

// Still returns the clip's last frame. It uses a canvas of its own, on the worker that uploaded the log.
func (l *Log) Still(ctx context.Context, gpu *engine.Worker, clip Clip) (*image.RGBA, error) {
	if err := clip.Check(); err != nil {
		return nil, err
	}
	canvas := l.NewCanvas()
	defer releaseOn(gpu, canvas)
	return canvas.frame(ctx, gpu, clip, clip.To)
}

// Film writes the clip as a video, reporting progress to ctx. Other jobs of the worker run between its frames.
func (l *Log) Film(ctx context.Context, gpu *engine.Worker, clip Clip, path string) error {
	const rate = 25 // which a GIF can keep exactly
	if err := clip.Check(); err != nil {
		return err
	}
	canvas := l.NewCanvas()
	defer releaseOn(gpu, canvas)
	frames := max(int(math.Round(clip.Duration.Seconds()*rate)), 2)
	return video.Write(ctx, path, rate, func(emit func(*image.RGBA) error) error {
		for frame := range frames {
			share := float64(frame) / float64(frames-1)
			picture, err := canvas.frame(ctx, gpu, clip, clip.From+int64(share*float64(clip.To-clip.From)))
			if err == nil {
				err = emit(picture)
			}
			if err != nil {
				return err
			}
			progress.Report(ctx, share)
		}
		return nil
	})
}

// enlarge makes a square of each pixel.
func enlarge(picture *image.RGBA, scale int) *image.RGBA {
	if scale == 1 {
		return picture
	}
	large := image.NewRGBA(image.Rectangle{Max: picture.Rect.Size().Mul(scale)})
	draw.NearestNeighbor.Scale(large, large.Rect, picture, picture.Rect, draw.Src, nil)
	return large
}

func (c *Canvas) frame(ctx context.Context, gpu *engine.Worker, clip Clip, ms int64) (picture *image.RGBA, err error) {
	err = gpu.Do(ctx, func(ctx context.Context, _ *engine.Device) error {
		if err := c.Seek(ctx, ms, clip.View); err != nil {
			return err
		}
		picture, err = c.Picture(clip.Region)
		return err
	})
	if err != nil {
		return nil, err
	}
	return enlarge(picture, clip.Scale), nil
}

func releaseOn(gpu *engine.Worker, canvas *Canvas) {
	gpu.Submit(context.Background(), engine.Job{Run: func(context.Context, *engine.Device) error {
		canvas.Release()
		return nil
	}})
}
