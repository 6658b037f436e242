package session_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/insitu"
	"vitrine/engine/insitu/insitutest"
	"vitrine/engine/view"
	"vitrine/engine/volume"
	"vitrine/loaders"
)

var knotDims = [3]int{61, 50, 43}

// knot is a wavy shell round a core, so that surfaces fold and shade each other across all bricks.
func knot(x, y, z int) float32 {
	p := mgl64.Vec3{float64(x-30) / 27, float64(y-24) / 22, float64(z-21) / 19}
	shell := p.Len() - 0.72 - 0.14*math.Sin(6*p[0])*math.Cos(5*p[1]+3*p[2])
	return float32(100*math.Exp(-40*shell*shell)*(0.7+0.3*math.Sin(4*p[2]+2*p[0])) + 130*math.Exp(-14*p.Dot(p)))
}

func knotSamples() (samples []float32) {
	for i := range knotDims[0] * knotDims[1] * knotDims[2] {
		samples = append(samples, knot(i%knotDims[0], i/knotDims[0]%knotDims[1], i/knotDims[0]/knotDims[1]))
	}
	return samples
}

// writeKnot saves it with the geometry of an NRRD header, raw or in an encoding that can only be read whole.
func writeKnot(t *testing.T, geometry string, whole bool) string {
	encoding, body := "raw", string(data.Bytes(knotSamples()))
	if whole {
		encoding, body = "hex", fmt.Sprintf("%x", body)
	}
	path := filepath.Join(t.TempDir(), "knot.nrrd")
	header := fmt.Sprintf("NRRD0004\ntype: float\ndimension: 3\nsizes: 61 50 43\nendian: little\nencoding: %s\n%s\n\n", encoding, geometry)
	if err := os.WriteFile(path, []byte(header+body), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// desktop draws as the 3D view does, from the whole volume on one device.
type desktop struct {
	dev    *engine.Device
	volume *volume.Volume
}

func openDesktop(t *testing.T, path string) desktop {
	dataset, err := loaders.Open(t.Context(), loaders.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	dev := enginetest.Device(t)
	uploaded, err := volume.Upload(t.Context(), dev, dataset.(*data.Volume), 0)
	if err != nil {
		t.Fatal(err)
	}
	return desktop{dev, uploaded}
}

func (d desktop) picture(t *testing.T, v link.View, eachLit bool) *image.RGBA {
	look := v.Grid
	scene := volume.Scene{Camera: v.Camera, Mode: look.Mode, Level: look.Level, Clip: look.Clip, Transfer: look.Stops[:look.StopCount], Window: look.Window, ColorMap: look.ColorMap, EachLit: eachLit}
	target, err := d.dev.NewTarget(engine.TargetDesc{Width: v.Size.X, Height: v.Size.Y})
	if err != nil {
		t.Fatal(err)
	}
	if err := volume.NewRenderer(d.dev).RayCast(t.Context(), target, d.volume, scene); err != nil {
		t.Fatal(err)
	}
	picture, err := target.Image()
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func (d desktop) views(about *link.About) map[string]link.View {
	direct := func(stops ...volume.Stop) link.GridLook {
		look := link.GridLook{Mode: volume.Direct}
		look.StopCount = copy(look.Stops[:], stops)
		return look
	}
	surface, solid := link.GridLook{Level: 50, HasLevel: true}, direct(d.volume.Presets()[0].Transfer...)
	haze := direct(volume.Stop{Value: 5, Color: [3]uint8{60, 120, 255}}, volume.Stop{Value: 130, Color: [3]uint8{255, 220, 90}, Opacity: 0.15})
	outside := about.Camera(1.6)
	outside.Distance *= 0.7
	affine := d.volume.Source.Affine
	// With the eye in the plane of a border, a seam would be a straight line.
	onBorder := view.Camera{Target: mgl64.TransformCoordinate(mgl64.Vec3{32, 24, 24}, affine), Distance: outside.Distance}.LookFrom(affine.Col(1).Vec3())
	inside := view.Camera{Target: mgl64.TransformCoordinate(mgl64.Vec3{22, 20, 24}, affine), Azimuth: 0.4, Elevation: 0.3, Distance: 1}
	cut := surface
	cut.Clip.Normal = outside.Eye().Sub(outside.Target).Normalize()
	cut.Clip.Offset = cut.Clip.Normal.Dot(outside.Target)
	views := map[string]link.View{
		"surface": {Camera: outside, Grid: surface}, "surface along a border": {Camera: onBorder, Grid: surface},
		"surface cut open": {Camera: outside, Grid: cut}, "surface from inside": {Camera: inside, Grid: surface},
		"solid": {Camera: outside, Grid: solid}, "haze from behind": {Camera: outside.Orbit(3, -0.7), Grid: haze},
		"haze along a border": {Camera: onBorder, Grid: haze}, "haze from inside": {Camera: inside, Grid: haze},
		"projection": {Camera: outside, Grid: link.GridLook{Mode: volume.Maximum, Window: [2]float64{10, 130}, ColorMap: "ember"}},
	}
	for name, v := range views {
		v.Size = image.Pt(240, 152)
		views[name] = v
	}
	return views
}

// blurred averages squares of pixels, which evens out grain.
func blurred(picture *image.RGBA) *image.RGBA {
	const side = 8
	small := image.NewRGBA(image.Rectangle{Max: picture.Rect.Max.Div(side)})
	for i := range small.Pix {
		x, y, sum := i/4%small.Rect.Dx(), i/small.Stride, 0
		for j := range side * side {
			sum += int(picture.Pix[picture.PixOffset(side*x+j%side, side*y+j/side)+i%4])
		}
		small.Pix[i] = uint8(sum / (side * side))
	}
	return small
}

func greatestGap(a, b *image.RGBA) (gap uint8) {
	for i := range a.Pix {
		gap = max(gap, max(a.Pix[i], b.Pix[i])-min(a.Pix[i], b.Pix[i]))
	}
	return gap
}

func checkSame(t *testing.T, name string, s *session.Session, v link.View, want *image.RGBA) *link.Frame {
	t.Helper()
	frame := frameOf(t, s, v, 0)
	share := differing(frame.Picture, want)
	t.Logf("%s on %d ranks: %.3f%% of the pixels differ, and %.0f%% are lit", name, len(s.About.Ranks), 100*share, 100*lit(want))
	if share > 0.001 || lit(want) < 0.1 {
		t.Errorf("%s on %d ranks: too many differ, or too few are lit", name, len(s.About.Ranks))
	}
	return frame
}

func TestAVolumeOnRanksIsTheDesktopsPicture(t *testing.T) {
	const oblique = "space: LPS\nspace directions: (0.9,0.3,0) (-0.3,1,0.1) (0,-0.2,1.3)\nspace origin: (100,-50,7)"
	path := writeKnot(t, oblique, false)
	d, wanted := openDesktop(t, path), map[string]*image.RGBA{}
	for _, ranks := range []int{1, 3, 4} {
		// On three, rank 0 reads it all and deals it out.
		s, _ := launch(t, ranks, writeKnot(t, oblique, ranks == 3))
		var frame *link.Frame
		for name, v := range d.views(&s.About) {
			if wanted[name] == nil {
				wanted[name] = d.picture(t, v, true)
				// The 3D view lights fewer samples, which adds grain.
				if gap := greatestGap(blurred(wanted[name]), blurred(d.picture(t, v, false))); gap > 6 {
					t.Errorf("%s differs from the 3D view's by %d", name, gap)
				}
			}
			frame = checkSame(t, name, s, v, wanted[name])
		}
		if g, v := frame.Grid, d.volume; g.Min != v.Min || g.Max != v.Max || g.DefaultLevel != v.DefaultLevel || !reflect.DeepEqual(g.Outline.Presets(), v.Presets()) {
			t.Errorf("%d ranks choose %+v", ranks, g.Outline)
		}
		until(t, s, "all ranks have reported", func(s *link.Status) bool {
			return !slices.ContainsFunc(s.Loads, func(l link.Load) bool { return l.Boxed == 0 })
		})
		for rank, load := range s.Status().Loads {
			if ranks == 4 && (load.Simulated != load.Boxed+load.Borrowed || load.Simulated > d.volume.Source.Voxels()/2) {
				t.Errorf("rank %d has %+v", rank, load)
			}
		}
		_ = s.Close()
	}
}

// Five ranks hold columns with z varying fastest, within ghost cells of nonsense. One holds two blocks, and one none.
func TestALiveGridIsItsFilesPicture(t *testing.T) {
	name, d := insitutest.Name(), openDesktop(t, writeKnot(t, "space directions: (1,0,0) (0,1.25,0) (0,0,1.5)\nspace origin: (-9,4,0)", false))
	owned := [][][4]int{{{0, 0, 20, 50}}, {{20, 0, 41, 7}, {20, 7, 3, 43}}, {}, {{23, 7, 38, 30}}, {{23, 37, 38, 13}}}
	insitutest.Run(t, name, len(owned), func(rank int, s *insitu.Simulation) func(int) error {
		grid := insitu.Grid{Name: "density", Dims: knotDims, Origin: [3]float64{-9, 4, 0}, Spacing: [3]float64{0, 1.25, 1.5}}
		for _, o := range owned[rank] {
			b := insitu.Block{First: [3]int{o[0], o[1]}, Dims: [3]int{o[2], o[3], knotDims[2]}, Pitch: [3]int{(o[3] + 2) * 45, 45, 1}}
			stored := slices.Repeat([]float32{1e6}, (o[2]+2)*b.Pitch[0])
			values := stored[b.Pitch[0]+b.Pitch[1]+1:]
			for i := range o[2] * o[3] * knotDims[2] {
				x, y, z := i%o[2], i/o[2]%o[3], i/o[2]/o[3]
				values[x*b.Pitch[0]+y*b.Pitch[1]+z] = knot(o[0]+x, o[1]+y, z)
			}
			b.Values = insitu.Values(values)
			grid.Blocks = append(grid.Blocks, b)
		}
		return func(step int) error { return s.PublishGrid(step, 0, grid) }
	})
	s, _ := launch(t, 3, "--steps=0", data.SimulationPrefix+name)
	views := d.views(&s.About)
	for _, which := range []string{"surface cut open", "haze from behind"} {
		if frame := checkSame(t, which, s, views[which], d.picture(t, views[which], true)); frame.Grid.Name != "density" || frame.Grid.Max != d.volume.Max {
			t.Errorf("%+v", frame.Grid)
		}
	}
}

// A compressed volume of this size is dealt out in several rounds, and one this long is cut across x.
func TestALargeCompressedVolumeIsItsUncompressedTwin(t *testing.T) {
	samples := make([]float64, 480*90*80)
	for i := range samples {
		samples[i] = float64(i%160^i/480%90^i/480/90) - math.Abs(float64(i%480)-240)/8
	}
	plain := filepath.Join(t.TempDir(), "v_480x90x80_float64.raw")
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, err := packer.Write(data.Bytes(samples))
	if err = errors.Join(err, packer.Close(), os.WriteFile(plain, data.Bytes(samples), 0o600), os.WriteFile(plain+".gz", packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	d := openDesktop(t, plain)
	s, _ := launch(t, 3, plain+".gz")
	v := link.View{Camera: s.About.Camera(2).Orbit(3.5, 0), Size: image.Pt(240, 120), Grid: link.GridLook{Mode: volume.Maximum, Window: [2]float64{100, 260}}}
	checkSame(t, "the projection", s, v, d.picture(t, v, true))
}

func TestASingleLayerShowsOnMoreRanksThanItHasBricks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "layer.raw")
	ramp := make([]byte, 12*10)
	for i := range ramp {
		ramp[i] = byte(20 * (i % 12))
	}
	if err := os.WriteFile(path, ramp, 0o600); err != nil {
		t.Fatal(err)
	}
	s, _ := launch(t, 3, "--shape=12,10,1", "--type=uint8", path)
	v := link.View{Camera: s.About.Camera(1), Size: image.Pt(100, 100), Grid: link.GridLook{Mode: s.About.Grid.Mode(), Window: [2]float64{0, 255}}}
	picture := frameOf(t, s, v, 0).Picture
	for x := 1.5; x < 11; x++ {
		across, _, _ := v.Camera.Project(mgl64.Vec3{x, 4.5, 0.5}, 1)
		if got := picture.RGBAAt(int(50+50*across), 50).R; math.Abs(float64(got)-20*x) > 4 {
			t.Errorf("at x = %g it shows %d", x, got)
		}
	}
}
