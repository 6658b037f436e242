package examples

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Places in data.Palette32.
const (
	inkWine, inkRed, inkFlame, inkOrange, inkYellow, inkCream = 0, 1, 2, 3, 4, 5
	inkGreen, inkMint, inkLime, inkPine, inkTeal              = 6, 7, 8, 9, 10
	inkNavy, inkBlue, inkSky, inkIndigo, inkViolet            = 12, 13, 14, 15, 16
	inkPurple, inkLilac, inkMagenta, inkPink, inkRose         = 18, 20, 21, 22, 23
	inkBrown, inkSand, inkBlack, inkWhite                     = 24, 26, 27, 31
	inkNone                                                   = 255
)

type spot struct {
	at  image.Point
	ink uint8
}

// art is a picture that a crew wants at a place.
type art struct {
	frame image.Rectangle
	spots []spot
}

// paintArt asks ink for each pixel, counted from the frame's top left.
func paintArt(frame image.Rectangle, ink func(x, y int) uint8) *art {
	a := &art{frame: frame}
	for y := range frame.Dy() {
		for x := range frame.Dx() {
			if chosen := ink(x, y); chosen != inkNone {
				a.spots = append(a.spots, spot{frame.Min.Add(image.Pt(x, y)), chosen})
			}
		}
	}
	return a
}

// framed is paintArt with a black border, and with coordinates from the middle.
func framed(frame image.Rectangle, ink func(x, y int) uint8) *art {
	return paintArt(frame, func(x, y int) uint8 {
		if x == 0 || y == 0 || x == frame.Dx()-1 || y == frame.Dy()-1 {
			return inkBlack
		}
		return ink(x-frame.Dx()/2, y-frame.Dy()/2)
	})
}

// orderFromMiddle sorts the spots into the order in which they are first painted: outward, with a ragged edge.
func (a *art) orderFromMiddle(rng *rand.Rand) {
	type ranked struct {
		spot
		rank float64
	}
	middle, order := a.frame.Min.Add(a.frame.Max).Div(2), make([]ranked, len(a.spots))
	for i, s := range a.spots {
		order[i] = ranked{s, reach(s.at.X-middle.X, s.at.Y-middle.Y) + 6*rng.Float64()}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	for i, r := range order {
		a.spots[i] = r.spot
	}
}

func reach(x, y int) float64 { return math.Sqrt(float64(x*x + y*y)) }

func bearing(x, y int) float64 { return math.Atan2(float64(y), float64(x)) }

func wave(x int, length, height float64) int {
	return int(math.Round(height * math.Sin(float64(x)/length)))
}

// speck is true for about one pixel in so many.
func speck(x, y int, oneIn uint32) bool {
	mixed := uint32(x)*0x9E3779B1 ^ uint32(y)*0x85EBCA6B
	return (mixed^mixed>>15)*0xC2B2AE35>>12%oneIn == 0
}

// band picks among inks, each so many pixels deep, with a chequered seam between them.
func band(x, depth, each int, inks ...uint8) uint8 {
	return inks[min(max((depth+(x+depth)&1*each/3)/each, 0), len(inks)-1)]
}

func plain(frame image.Rectangle, ink uint8) *art {
	return paintArt(frame, func(int, int) uint8 { return ink })
}

func rainbow(frame image.Rectangle) *art {
	inks := []uint8{inkRed, inkFlame, inkOrange, inkYellow, inkLime, inkMint, inkBlue, inkPurple}
	return paintArt(frame, func(x, y int) uint8 { return inks[(y+24+wave(x, 11, 4))/3%len(inks)] })
}

func banner(frame image.Rectangle, text string, ground, ink uint8) *art {
	face := basicfont.Face7x13
	letters := image.NewAlpha(image.Rect(0, 0, face.Advance*len(text), face.Height))
	(&font.Drawer{Dst: letters, Src: image.Opaque, Face: face, Dot: fixed.P(0, face.Ascent)}).DrawString(text)
	size := letters.Rect.Size()
	scale := min((frame.Dx()-8)/size.X, frame.Dy()/size.Y)
	inked := func(x, y int) bool {
		x, y = x+size.X*scale/2, y+size.Y*scale/2
		return x >= 0 && y >= 0 && letters.AlphaAt(x/scale, y/scale).A > 0
	}
	return framed(frame, func(x, y int) uint8 {
		switch {
		case inked(x, y):
			return ink
		case inked(x-2, y-2):
			return inkBlack
		}
		return ground
	})
}

func sunset(frame image.Rectangle) *art {
	const horizon = 20
	return framed(frame, func(x, y int) uint8 {
		switch ridge := horizon + 12 - max(x, -x)/2 + wave(x, 5, 3) + wave(x, 13, 6); {
		case y > horizon && y%3 == 0 && max(x, -x) < 34-y/3+wave(y, 1.3, 7):
			return inkOrange
		case y > horizon:
			return band(x, y-horizon, 14, inkViolet, inkIndigo, inkNavy)
		case y > ridge+10:
			return inkBlack
		case y > ridge:
			return inkWine
		case reach(x, y+2) < 30 && (y < 0 || y%5 != 0):
			return band(x, y+32, 18, inkCream, inkYellow, inkOrange)
		case y < -30 && speck(x, y, 60):
			return inkWhite
		}
		return band(x, y+60, 14, inkIndigo, inkPurple, inkMagenta, inkPink, inkFlame, inkOrange)
	})
}

func mandala(frame image.Rectangle) *art {
	inks := []uint8{inkYellow, inkFlame, inkCream, inkMagenta, inkLilac, inkPurple, inkSky, inkTeal, inkCream, inkOrange, inkWine}
	return framed(frame, func(x, y int) uint8 {
		radius := reach(x, y)
		rings := radius / 6 * (1 + 0.16*math.Abs(math.Cos(6*bearing(x, y))))
		switch ring, within := math.Modf(rings); {
		case int(ring) >= len(inks) && (x+y+300)%10 != 0 && (x-y+300)%10 != 0:
			return inkPine
		case int(ring) >= len(inks):
			return inkGreen
		case within > 0.8:
			return inkBlack
		}
		return inks[int(rings)]
	})
}

func planet(frame image.Rectangle) *art {
	return framed(frame, func(x, y int) uint8 {
		tilted := y + x/4
		ring, onBall := reach(x, 4*tilted), reach(x, y) < 34
		switch {
		case ring > 44 && ring < 68 && int(ring) != 57 && (tilted > 0 || !onBall):
			return band(x, int(ring)-44, 8, inkLilac, inkWhite, inkViolet)
		case onBall && reach(x+10, y+8) > 38+float64((x+y)&1*3):
			return inkBrown
		case onBall:
			return []uint8{inkSand, inkOrange, inkCream, inkFlame}[(tilted+60+wave(x, 6, 1))/5%4]
		case reach(x-52, y-38) < 8:
			return inkSky
		case speck(x, y, 45):
			return inkCream
		}
		return inkBlack
	})
}

// invaders are random shapes, mirrored.
func invaders(frame image.Rectangle, rng *rand.Rand) *art {
	const cell, dot = 24, 3
	shapes := make([]uint32, 64)
	for i := range shapes {
		shapes[i] = rng.Uint32() | 0b0001_0011_0001_0000
	}
	return framed(frame, func(x, y int) uint8 {
		x, y = x+3*cell, y+5*cell/2
		column, row, which := x%cell/dot, y%cell/dot-1, y/cell*6+x/cell
		if x < 0 || y < 0 || x >= 6*cell || y >= 5*cell || column == 7 || row < 0 || row > 5 || shapes[which]>>(row*4+max(column-3, 3-column))&1 == 0 {
			return inkIndigo
		}
		return []uint8{inkLime, inkSky, inkYellow, inkRose, inkWhite}[y/cell]
	})
}

func hearts(frame image.Rectangle) *art {
	const cell = 30
	return framed(frame, func(x, y int) uint8 {
		inside := func(size float64) bool {
			u, v := float64((x+3*cell)%cell-cell/2)/size, float64(1-y)/size
			rim := u*u + v*v - 1
			return rim*rim*rim < u*u*v*v*v
		}
		switch {
		case inside(9.5):
			return []uint8{inkRed, inkOrange, inkMint, inkBlue, inkPurple, inkPink}[(x+3*cell)/cell]
		case inside(11.5):
			return inkBlack
		}
		return inkRose
	})
}

func aquarium(frame image.Rectangle) *art {
	fish := []spot{{image.Pt(-55, -12), inkOrange}, {image.Pt(-5, 6), inkYellow}, {image.Pt(50, -16), inkPink}, {image.Pt(62, 12), inkWhite}}
	return framed(frame, func(x, y int) uint8 {
		for _, f := range fish {
			switch u, v := x-f.at.X, y-f.at.Y; {
			case reach(u-9, v+2) < 1.5, reach(u, 2*v) < 16 && (u == 3 || u == -4):
				return inkBlack
			case reach(u, 2*v) < 16, u < -13 && u > -23 && max(v, -v) < -u-13:
				return f.ink
			}
		}
		switch weed := x + 200 + wave(y, 3, 2); {
		case y > 31+wave(x, 9, 2):
			return inkSand
		case weed%19 < 3 && y > wave(weed/19, 0.7, 14):
			return inkLime
		case speck(x/2, y/2, 90):
			return inkWhite
		}
		return band(x, y+40, 22, inkSky, inkBlue, inkNavy)
	})
}

func smiley(frame image.Rectangle) *art {
	return framed(frame, func(x, y int) uint8 {
		switch radius := reach(x, y); {
		case radius > 29:
			return []uint8{inkMint, inkGreen}[int(bearing(x, y)*8/math.Pi+8)%2]
		case radius > 27, reach(2*(max(x, -x)-10), y+8) < 7, radius > 16 && radius < 20 && y > 6:
			return inkBlack
		}
		return inkYellow
	})
}

func maze(frame image.Rectangle, rng *rand.Rand) *art {
	const cell = 8
	salt := rng.IntN(1000)
	return framed(frame, func(x, y int) uint8 {
		x, y = x+10*cell, y+10*cell
		across := x % cell
		if speck(x/cell+salt, y/cell, 2) {
			across = cell - 1 - across
		}
		if gap := across - y%cell; max(gap, -gap) < 2 {
			return inkSky
		}
		return inkPurple
	})
}

func void(frame image.Rectangle) *art {
	return paintArt(frame, func(x, y int) uint8 {
		x, y = x-frame.Dx()/2, y-frame.Dy()/2
		radius := reach(x, y) / float64(frame.Dy()/2)
		if radius < 0.62+0.38*math.Sin(7*bearing(x, y)+5*radius) {
			return inkBlack
		}
		return inkNone
	})
}
