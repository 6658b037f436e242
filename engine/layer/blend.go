package layer

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// Tone maps linear light to a screen value from 0 to 1. It saturates softly, as film does, and ends in sRGB.
func Tone(light float64) float64 {
	shown := 1 - math.Pow(1+light/2, -2)
	if shown <= 0.0031308 {
		return 12.92 * shown
	}
	return 1.055*math.Pow(shown, 1/2.4) - 0.055
}

type tables struct {
	floats [1 << 16]float32 // by Half
	tones  [1 << 16]uint8   // by the 16 bits of a float32 that follow its sign
}

var lookUp = sync.OnceValue(func() *tables {
	t := &tables{}
	for i := range t.floats {
		t.floats[i] = Half(i).Float()
		switch light := float64(math.Float32frombits(uint32(i)<<15 | 1<<14)); {
		case light < 1e-5:
		case light < 1e3:
			t.tones[i] = uint8(255*Tone(light) + 0.5)
		default:
			t.tones[i] = 255
		}
	}
	return t
})

type light struct{ r, g, b float32 }

// Blend lays layers, the nearest first, over black, and writes the rows from top up to bottom to rgba, tone mapped.
func Blend(layers []Layer, top, bottom int, rgba []byte) {
	t, width := lookUp(), layers[0].Size.X
	var left []Layer
	for _, l := range slices.Backward(layers) {
		if part := l.Rows(top, bottom); len(part.Runs) > 0 {
			left = append(left, part)
		}
	}
	row, black := make([]light, width), slices.Repeat([]byte{0, 0, 0, 255}, width)
	for y := range int32(bottom - top) {
		from, to := int32(width), int32(0)
		for i := range left {
			for l := &left[i]; len(l.Runs) > 0 && l.Runs[0].Y == int32(top)+y; l.Runs = l.Runs[1:] {
				run := l.Runs[0]
				t.over(row[run.X:], l.Pixels[:run.Count])
				l.Pixels, from, to = l.Pixels[run.Count:], min(from, run.X), max(to, run.X+run.Count)
			}
		}
		out := rgba[4*width*int(y):][:4*width]
		if copy(out, black); from < to {
			t.develop(out[4*from:], row[from:to])
			clear(row[from:to])
		}
	}
}

func (t *tables) over(behind []light, front []Pixel) {
	behind, floats := behind[:len(front)], &t.floats
	for i := range front {
		p, l := &front[i], &behind[i]
		through := floats[p.Through]
		l.r = l.r*through + floats[p.R]
		l.g = l.g*through + floats[p.G]
		l.b = l.b*through + floats[p.B]
	}
}

func (t *tables) develop(rgba []byte, row []light) {
	tones := &t.tones
	tone := func(v float32) uint32 { return uint32(tones[uint16(math.Float32bits(v)>>15)]) }
	for i := range row {
		l := &row[i]
		binary.LittleEndian.PutUint32(rgba[4*i:], tone(l.r)|tone(l.g)<<8|tone(l.b)<<16|0xff<<24)
	}
}
