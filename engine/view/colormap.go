package view

import (
	"image/color"
	"sync"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
)

type colorMap struct {
	name   string
	colors func() [256]color.NRGBA
}

var colorMaps = []colorMap{
	{"grey", grey},
	{"ocean", tabulated(func() palette.ColorMap { return evenLightness(0x14123c, 0x28508c, 0x1e9696, 0x78cd6e, 0xfaf096) })},
	{"ember", tabulated(func() palette.ColorMap { return evenLightness(0x020208, 0x46146e, 0xb93264, 0xf58232, 0xfffabe) })},
	{"bone", tabulated(func() palette.ColorMap { return evenLightness(0x000000, 0x505573, 0xa5c0c3, 0xffffff) })},
	{"heat", tabulated(moreland.BlackBody)},
	{"spectrum", tabulated(moreland.Kindlmann)},
	{"blue-red", tabulated(func() palette.ColorMap { return moreland.SmoothBlueRed() })},
}

// ColorMaps lists the names of the colour maps. All rise steadily in lightness but "blue-red", which diverges.
func ColorMaps() []string {
	names := make([]string, len(colorMaps))
	for i, m := range colorMaps {
		names[i] = m.name
	}
	return names
}

// ColorMap returns a map's sRGB colours from low to high. An unknown name gives grey.
func ColorMap(name string) [256]color.NRGBA {
	for _, m := range colorMaps {
		if m.name == name {
			return m.colors()
		}
	}
	return grey()
}

func grey() (colors [256]color.NRGBA) {
	for i := range colors {
		colors[i] = color.NRGBA{R: uint8(i), G: uint8(i), B: uint8(i), A: 255}
	}
	return colors
}

func tabulated(build func() palette.ColorMap) func() [256]color.NRGBA {
	return sync.OnceValue(func() (colors [256]color.NRGBA) {
		m := build()
		m.SetMin(0)
		m.SetMax(float64(len(colors) - 1))
		for i := range colors {
			c, err := m.At(float64(i))
			if err != nil {
				panic(err)
			}
			colors[i], _ = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
		return colors
	})
}

// evenLightness passes through 0xRRGGBB colours, dark to light, at an even pace in CIELAB lightness.
func evenLightness(stops ...uint32) palette.ColorMap {
	controls := make([]color.Color, len(stops))
	for i, rgb := range stops {
		controls[i] = color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
	}
	m, err := moreland.NewLuminance(controls)
	if err != nil {
		panic(err)
	}
	return m
}
