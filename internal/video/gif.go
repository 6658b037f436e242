package video

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
)

// writeGIF stores of each frame only the rectangle that changed.
func writeGIF(w io.Writer, framesPerSecond int, frames Frames) error {
	film := gifStream{out: w}
	var last *image.RGBA
	count := 0
	err := frames(func(frame *image.RGBA) error {
		changed := frame.Rect
		if last == nil {
			last, film.size = image.NewRGBA(frame.Rect), frame.Rect.Max
		} else {
			changed = difference(last, frame)
		}
		if changed.Empty() && film.delay > longestDelay {
			changed = image.Rectangle{Min: frame.Rect.Min, Max: frame.Rect.Min.Add(image.Pt(1, 1))}
		}
		if !changed.Empty() {
			for y := changed.Min.Y; y < changed.Max.Y; y++ {
				copy(row(last, y), row(frame, y))
			}
			if err := film.flush(); err != nil {
				return err
			}
			film.held, film.delay = paletted(frame, changed), 0
		}
		// Delays are hundredths of a second, so rounding must not add up.
		film.delay += 100*(count+1)/framesPerSecond - 100*count/framesPerSecond
		count++
		return nil
	})
	if err != nil || count == 0 {
		return cmp.Or(err, errNoFrames)
	}
	if err := film.flush(); err != nil {
		return err
	}
	_, err = io.WriteString(w, gifTrailer)
	return err
}

const (
	longestDelay = 60_000 // a delay has 16 bits
	gifScreen    = 13     // bytes of the signature and the screen descriptor, with no global colours
	gifForever   = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer   = "\x3b"
)

// gifStream encodes each frame as a GIF of its own and joins them, since image/gif wants all frames in memory.
type gifStream struct {
	out     io.Writer
	size    image.Point
	started bool
	held    *image.Paletted // until its delay is known
	delay   int
}

func (s *gifStream) flush() error {
	if s.held == nil {
		return nil
	}
	var encoded bytes.Buffer
	err := gif.EncodeAll(&encoded, &gif.GIF{Image: []*image.Paletted{s.held}, Delay: []int{s.delay}, Config: image.Config{Width: s.size.X, Height: s.size.Y}})
	if screen := encoded.Next(gifScreen); err == nil && !s.started {
		_, err = io.WriteString(s.out, string(screen)+gifForever)
		s.started = true
	}
	if err == nil {
		_, err = s.out.Write(bytes.TrimSuffix(encoded.Bytes(), []byte(gifTrailer)))
	}
	return err
}

func row(img *image.RGBA, y int) []byte {
	return img.Pix[img.PixOffset(img.Rect.Min.X, y):][:4*img.Rect.Dx()]
}

func difference(a, b *image.RGBA) (changed image.Rectangle) {
	for y := a.Rect.Min.Y; y < a.Rect.Max.Y; y++ {
		old, now := row(a, y), row(b, y)
		if bytes.Equal(old, now) {
			continue
		}
		first, last := 0, len(old)-1
		for old[first] == now[first] {
			first++
		}
		for old[last] == now[last] {
			last--
		}
		changed = changed.Union(image.Rect(a.Rect.Min.X+first/4, y, a.Rect.Min.X+last/4+1, y+1))
	}
	return changed
}

// paletted is exact for up to 256 colours, as pixel art has. More are merged by median cut.
func paletted(frame *image.RGBA, r image.Rectangle) *image.Paletted {
	counts := map[color.RGBA]int{}
	eachRun(frame, r, func(c color.RGBA, _, length int) { counts[c] += length })
	var shades []shade
	for c, count := range counts {
		shades = append(shades, shade{c, count})
	}
	picture, indexes := image.NewPaletted(r, nil), make(map[color.RGBA]uint8, len(counts))
	for i, box := range medianCut(shades) {
		picture.Palette = append(picture.Palette, box.mean())
		for _, s := range box.shades {
			indexes[s.RGBA] = uint8(i)
		}
	}
	eachRun(frame, r, func(c color.RGBA, first, length int) {
		index := indexes[c]
		for i := range length {
			picture.Pix[first+i] = index
		}
	})
	return picture
}

// eachRun visits the runs of one colour in the rows of r, whose pixels are numbered from 0.
func eachRun(frame *image.RGBA, r image.Rectangle, visit func(c color.RGBA, first, length int)) {
	for y := range r.Dy() {
		pixels := frame.Pix[frame.PixOffset(r.Min.X, r.Min.Y+y):][:4*r.Dx()]
		for start, end := 0, 0; start < len(pixels); start = end {
			c := [4]byte(pixels[start:])
			for end < len(pixels) && [4]byte(pixels[end:]) == c {
				end += 4
			}
			visit(color.RGBA{R: c[0], G: c[1], B: c[2], A: c[3]}, y*r.Dx()+start/4, (end-start)/4)
		}
	}
}

type shade struct {
	color.RGBA
	count int
}

func (s shade) channel(i int) int { return int([3]uint8{s.R, s.G, s.B}[i]) }

// box is similar shades, and how far they spread in their widest channel.
type box struct {
	shades          []shade
	channel, spread int
}

func newBox(shades []shade) box {
	b := box{shades: shades}
	for i := range 3 {
		least, most := 255, 0
		for _, s := range shades {
			least, most = min(least, s.channel(i)), max(most, s.channel(i))
		}
		if most-least > b.spread {
			b.channel, b.spread = i, most-least
		}
	}
	return b
}

func (b box) mean() color.Color {
	var sum [3]int
	count := 0
	for _, s := range b.shades {
		count += s.count
		for i := range sum {
			sum[i] += s.count * s.channel(i)
		}
	}
	return color.RGBA{R: uint8(sum[0] / count), G: uint8(sum[1] / count), B: uint8(sum[2] / count), A: 255}
}

func medianCut(shades []shade) []box {
	boxes := []box{newBox(shades)}
	for len(boxes) < 256 {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.spread, a.spread) })
		widest := boxes[0]
		if widest.spread == 0 {
			break
		}
		slices.SortFunc(widest.shades, func(a, b shade) int { return cmp.Compare(a.channel(widest.channel), b.channel(widest.channel)) })
		half := len(widest.shades) / 2
		boxes = append(boxes[1:], newBox(widest.shades[:half]), newBox(widest.shades[half:]))
	}
	return boxes
}
