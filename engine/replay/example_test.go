package replay_test

import (
	"context"
	"fmt"
	"image"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/replay"
)

func Example() {
	events := &data.Events{Bounds: image.Rect(0, 0, 2, 2), Palette: data.Palette16}
	events.Append(1000, image.Pt(1, 0), 5)
	events.Append(2000, image.Pt(1, 0), 13)

	dev, err := engine.Open(engine.Options{})
	if err != nil {
		panic(err)
	}
	defer dev.Close()
	log, err := replay.Upload(context.Background(), dev, events)
	if err != nil {
		panic(err)
	}
	canvas := log.NewCanvas()
	for _, ms := range []int64{2000, 1500, 0} {
		if err := canvas.Seek(context.Background(), ms, replay.Colors); err != nil {
			panic(err)
		}
		picture, err := canvas.Picture(events.Bounds)
		if err != nil {
			panic(err)
		}
		fmt.Println(picture.At(1, 0))
	}
	// Output:
	// {0 0 234 255}
	// {229 0 0 255}
	// {255 255 255 255}
}
