package marks_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/marks"
	"vitrine/engine/query"
	"vitrine/engine/view"
)

var black, blue, red = color.NRGBA{A: 255}, color.NRGBA{B: 255, A: 255}, color.NRGBA{R: 255, A: 255}

// Each test takes a failure to set up as the end.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func setUp(t *testing.T, width, height int) (*engine.Device, *engine.Target, func(...*data.Column) *query.Table) {
	dev := enginetest.Device(t)
	session, target := query.NewSession(dev), must(dev.NewTarget(engine.TargetDesc{Width: width, Height: height}))
	t.Cleanup(target.Release)
	t.Cleanup(session.Release)
	return dev, target, func(columns ...*data.Column) *query.Table {
		return must(session.Add(t.Context(), columns[0].Name, data.NewTable(columns...)))
	}
}

func coordinates(name string, rows ...[]float32) (columns []*data.Column) {
	for n := range rows[0] {
		var values []float32
		for _, row := range rows {
			values = append(values, row[n])
		}
		columns = append(columns, data.ColumnOf(name, values))
	}
	return columns
}

func TestPointsAndLinesLieWhereTheCameraProjectsThem(t *testing.T) {
	dev, target, table := setUp(t, 200, 100)
	nan, camera := float32(math.NaN()), view.DefaultCamera()
	camera.Target, camera.Distance = mgl64.Vec3{}, 20
	behind := camera.Eye().Mul(2)
	points := table(coordinates("points", []float32{-4, 1, 2}, []float32{nan, 0, 0}, []float32{float32(behind[0]), float32(behind[1]), float32(behind[2])})...)
	lines := table(coordinates("lines", []float32{1, 0, -2, 5, 0, 3}, []float32{0, 0, 0, nan, 0, 0})...)
	var canvas marks.Canvas
	defer canvas.Release()
	scene := marks.Scene{Rows: points, Camera: camera, Ground: black, Ink: blue, From: red, To: red, Size: image.Pt(200, 100)}
	// The second picture keeps the rows of the first, and nothing of what that lit.
	for _, scene.Lit = range []*query.Table{table(coordinates("before", []float32{-5, 0, -3, 0, 0, 3})...), lines} {
		if err := canvas.Draw(t.Context(), dev, target, scene); err != nil {
			t.Fatal(err)
		}
	}
	project := func(world ...float64) mgl64.Vec2 {
		x, y, _ := camera.Project(mgl64.Vec3(world), 2)
		return mgl64.Vec2{100*(x+1) - 0.5, 50*(1-y) - 0.5}
	}
	picture, point, from, to := must(target.Image()), project(-4, 1, 2), project(1, 0, -2), project(5, 0, 3)
	for y := range 100 {
		for x := range 200 {
			at, run, c := mgl64.Vec2{float64(x), float64(y)}, to.Sub(from), picture.RGBAAt(x, y)
			offLine := at.Sub(from.Add(run.Mul(mgl64.Clamp(at.Sub(from).Dot(run)/run.LenSqr(), 0, 1)))).Len()
			if offPoint := at.Sub(point).Len(); offPoint < 2 && c.B < 30 || offLine < 0.4 && c.R < 100 || offPoint > 4 && offLine > 1.5 && c != color.RGBA(black) {
				t.Fatalf("pixel %d, %d is %v, %.1f from the point and %.1f from the line", x, y, c, offPoint, offLine)
			}
		}
	}
	box, found, err := marks.Bounds(t.Context(), dev, lines)
	if want := (data.Box{Min: [3]float64{0, 0, -2}, Max: [3]float64{5, 0, 3}}); err != nil || !found || box != want {
		t.Errorf("the bounds are %v, %v, %v", box, found, err)
	}
}

func TestAMaskLightsItsCellsAndVeilsTheRest(t *testing.T) {
	dev, target, table := setUp(t, 12, 5)
	const width, height = 10, 5
	mask := must(marks.NewMask(t.Context(), dev, table(data.ColumnOf("cells", []int32{3, 50 + 7, 50 + 42, 1 << 20})), [3]int{width, height, 2}))
	defer mask.Release()
	light := marks.Light{Centre: mgl64.Vec3{5.5, 2, 1}, Right: mgl64.Vec3{6, 0, 0}, Up: mgl64.Vec3{0, -2.5, 0}, Color: red, Veil: blue}
	if err := target.Clear(black); err != nil {
		t.Fatal(err)
	} else if err := mask.Draw(t.Context(), target, light); err != nil {
		t.Fatal(err)
	}
	picture := must(target.Image())
	for cell := range 12 * height {
		at, want := image.Pt(cell%12, cell/12), blue
		if at.X >= width {
			want = black
		} else if at == image.Pt(7, 0) || at == image.Pt(2, 4) {
			want = red
		}
		if got := picture.RGBAAt(at.X, at.Y); got != color.RGBA(want) {
			t.Errorf("%v is %v, not %v", at, got, want)
		}
	}
}
