package layer

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// Tone maps linear light to a screen value from 0 to 1. Like film it has a toe and a shoulder, and ends in sRGB.
func Tone(light float64) float64 {
	shown := math.Pow(1-math.Pow(1+light/2, -2), 1.25)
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

// Blender holds one thread's room to blend in. The zero value is ready.
type Blender struct {
	sums    []light
	black   []byte
	nothing []Pixel
	left    []Layer   // what remains of each layer in the row, the farthest first
	stack   [][]Pixel // those that cover the present stretch of it
}

// Blend lays layers, the nearest first, over black, and writes one row of that to rgba, tone mapped.
func (b *Blender) Blend(layers []Layer, y int, rgba []byte) {
	width := layers[0].Size.X
	if len(b.sums) != width {
		b.sums, b.black, b.nothing = make([]light, width), slices.Repeat([]byte{0, 0, 0, 255}, width), slices.Repeat([]Pixel{{Through: HalfOf(1)}}, width)
	}
	b.begin(layers, y)
	for x := int32(0); int(x) < width; {
		end := b.findStretch(x, int32(width))
		b.blendStretch(rgba[4*x : 4*end])
		x = end
	}
}

func (b *Blender) begin(layers []Layer, y int) {
	b.left = b.left[:0]
	for _, l := range slices.Backward(layers) {
		if row := l.Rows(y, y+1); len(row.Runs) > 0 {
			b.left = append(b.left, row)
		}
	}
}

// findStretch stacks the layers that cover x, and returns the first place after it where that changes.
func (b *Blender) findStretch(x, end int32) int32 {
	b.stack = b.stack[:0]
	for i := range b.left {
		l := &b.left[i]
		if len(l.Runs) > 0 && l.Runs[0].X+l.Runs[0].Count <= x {
			l.Runs, l.Pixels = l.Runs[1:], l.Pixels[l.Runs[0].Count:]
		}
		if len(l.Runs) == 0 {
			continue
		}
		if run := l.Runs[0]; run.X > x {
			end = min(end, run.X)
		} else {
			b.stack, end = append(b.stack, l.Pixels[x-run.X:]), min(end, run.X+run.Count)
		}
	}
	return end
}

// blendStretch takes several layers a pass, as loading and storing the sums costs as much as a layer does.
func (b *Blender) blendStretch(rgba []byte) {
	if len(b.stack) == 0 {
		copy(rgba, b.black)
		return
	}
	if len(b.stack)%2 == 1 {
		b.stack = append(b.stack, b.nothing)
	}
	t, sums, s := lookUp(), b.sums[:len(rgba)/4], b.stack
	clear(sums)
	for ; len(s) >= 4; s = s[4:] {
		t.overFour(sums, s[0], s[1], s[2], s[3])
	}
	if len(s) > 0 {
		t.overTwo(sums, s[0], s[1])
	}
	t.develop(rgba, sums)
}

func (t *tables) over(l light, p *Pixel) light {
	through := t.floats[p.Through]
	return light{l.r*through + t.floats[p.R], l.g*through + t.floats[p.G], l.b*through + t.floats[p.B]}
}

func (t *tables) overTwo(sums []light, far, near []Pixel) {
	far, near = far[:len(sums)], near[:len(sums)]
	for i := range sums {
		sums[i] = t.over(t.over(sums[i], &far[i]), &near[i])
	}
}

func (t *tables) overFour(sums []light, a, b, c, d []Pixel) {
	a, b, c, d = a[:len(sums)], b[:len(sums)], c[:len(sums)], d[:len(sums)]
	for i := range sums {
		sums[i] = t.over(t.over(t.over(t.over(sums[i], &a[i]), &b[i]), &c[i]), &d[i])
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
