package layer_test

import (
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"vitrine/engine/layer"
)

func TestHalvesAreIEEE(t *testing.T) {
	for half, value := range map[layer.Half]float32{0: 0, 1: 0x1p-24, 0x0400: 0x1p-14, 0x3555: 0.33325195, 0x3c00: 1, 0x7bff: 65504} {
		if half.Float() != value || layer.HalfOf(value) != half {
			t.Errorf("%#x is %g, and %g is %#x", half, half.Float(), value, layer.HalfOf(value))
		}
	}
}

func TestBlendIsThePlainLoop(t *testing.T) {
	size := image.Pt(17, 3)
	var blender layer.Blender
	rapid.Check(t, func(t *rapid.T) {
		half := func(most float32) layer.Half { return layer.HalfOf(rapid.Float32Range(0, most).Draw(t, "value")) }
		layers, light, hidden := make([]layer.Layer, rapid.IntRange(1, 9).Draw(t, "layers")), map[image.Point][3]float64{}, map[image.Point]float64{}
		for i := range layers {
			layers[i].Reset(size)
			for y := range size.Y {
				for x := rapid.IntRange(0, size.X).Draw(t, "gap"); x < size.X; x += rapid.IntRange(0, size.X).Draw(t, "gap") {
					run := layers[i].Cover(x, y, rapid.IntRange(1, size.X-x).Draw(t, "length"))
					for j := range run {
						run[j] = layer.Pixel{R: half(4), G: half(1), B: half(0.05), Through: half(1)}
						at := image.Pt(x, y)
						sum, seen := light[at], 1-hidden[at]
						for c, value := range []layer.Half{run[j].R, run[j].G, run[j].B} {
							sum[c] += seen * float64(value.Float())
						}
						light[at], hidden[at] = sum, 1-seen*float64(run[j].Through.Float())
						x++
					}
				}
			}
		}
		if near := rapid.IntRange(0, len(layers)).Draw(t, "flattened"); near > 0 {
			flat := layer.Layer{Size: size}
			for y := range size.Y {
				blender.Outline(layers[:near], y, &flat)
				blender.Flatten(layers[:near], y, &flat)
			}
			layers = append([]layer.Layer{flat}, layers[near:]...)
		}
		row := make([]byte, 4*size.X)
		for y := range size.Y {
			blender.Blend(layers, y, row)
			for x := range size.X {
				for c, value := range light[image.Pt(x, y)] {
					if want := 255 * layer.Tone(value); math.Abs(float64(row[4*x+c])-want) > 0.8 || row[4*x+3] != 255 {
						t.Fatalf("%d, %d: %v, where channel %d should be %.1f", x, y, row[4*x:][:4], c, want)
					}
				}
			}
		}
	})
}
