package tabulate_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/enginetest"
	"vitrine/engine/query"
	"vitrine/engine/query/sql"
	"vitrine/engine/query/tabulate"
	"vitrine/engine/volume"
)

func fetch(t *testing.T, session *query.Session, text string) *data.Table {
	t.Helper()
	q, err := sql.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	table, err := session.Fetch(t.Context(), q, nil)
	if err != nil {
		t.Fatal(text, err)
	}
	return table
}

func add(t *testing.T, dev *engine.Device, dataset data.Dataset, frame int) *query.Session {
	t.Helper()
	session := query.NewSession(dev)
	t.Cleanup(session.Release)
	if _, err := tabulate.Add(t.Context(), dev, session, "t", dataset, frame); err != nil {
		t.Fatal(err)
	}
	return session
}

var dims = [3]int{19, 17, 23}

func randomVolume[T data.Sample](least, width float64) *data.Volume {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]T, 2*dims[0]*dims[1]*dims[2])
	for i := range samples {
		samples[i] = T(least + width*random.Float64())
	}
	v := data.NewVolume(dims, samples)
	v.Affine = mgl64.Translate3D(-90, 12.5, 3).Mul4(mgl64.HomogRotate3DZ(0.3)).Mul4(mgl64.Scale3D(-0.5, 2, 3))
	return v
}

func TestVoxelsAreThoseOfAPlainLoop(t *testing.T) {
	scaled, holed := randomVolume[int16](-1000, 3000), randomVolume[float32](-1, 2)
	scaled.Slope, scaled.Intercept = -0.37, 11
	data.View[float32](holed.Frame(1))[5] = float32(math.NaN())
	for name, c := range map[string]struct {
		*data.Volume
		slack float64
		side  int // of a brick
	}{
		"uint8": {randomVolume[uint8](0, 256), 0, 0}, "in bricks": {scaled, 1e-9, 17}, "int16": {randomVolume[int16](-32768, 65536), 0, 0},
		"uint32": {randomVolume[uint32](0, 1<<32), 0, 0}, "int64": {randomVolume[int64](-1e12, 1e9), 0, 0},
		"float32": {holed, 0, 0}, "scaled": {scaled, 1e-9, 0}, "float64": {randomVolume[float64](1e6, 1), 1e-7, 0},
	} {
		t.Run(name, func(t *testing.T) {
			got := fetch(t, add(t, enginetest.Device(t, engine.Options{Limits: engine.Limits{Texture3D: c.side}}), c.Volume, 1), "SELECT * FROM t")
			if got.Rows != c.Voxels() {
				t.Fatalf("%d rows", got.Rows)
			}
			for row := range got.Rows {
				i, j, k := row%dims[0], row/dims[0]%dims[1], row/dims[0]/dims[1]
				at := mgl64.TransformCoordinate(mgl64.Vec3{float64(i), float64(j), float64(k)}, c.Affine)
				slack := []float64{0, 0, 0, 1e-5, 1e-5, 1e-5, c.slack}
				for n, want := range []float64{float64(i), float64(j), float64(k), at[0], at[1], at[2], c.At(1, i, j, k)} {
					if value := got.Columns[n].Float(row); math.Abs(value-want) > slack[n] || math.IsNaN(value) != math.IsNaN(want) {
						t.Fatalf("row %d has %s %v, not %v", row, got.Columns[n].Name, value, want)
					}
				}
			}
		})
	}
}

func TestVoxelsAreGroupedSortedAndLookedUpWithoutACopy(t *testing.T) {
	dev, source := enginetest.Device(t), randomVolume[uint8](0, 256)
	uploaded, err := volume.Upload(t.Context(), dev, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer uploaded.Release()
	session, before := query.NewSession(dev), dev.Usage()
	defer session.Release()
	rows, err := tabulate.Voxels(uploaded)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tabulate.Put(session, "t", rows); err != nil || dev.Usage() != before {
		t.Fatalf("%v; the memory in use went from %+v to %+v", err, before, dev.Usage())
	}
	samples := source.Frame(0)
	sums, rises := make([]int64, dims[2]), int64(0)
	for row, sample := range samples {
		if sample > 100 {
			sums[row/dims[0]/dims[1]] += int64(sample)
		}
		if row+1 < len(samples) && samples[row+1] > sample {
			rises++
		}
	}
	got := fetch(t, session, "SELECT k, sum(value) FROM t WHERE value > 100 GROUP BY 1 ORDER BY 1")
	for k, want := range sums {
		if got.Columns[1].Float(k) != float64(want) {
			t.Errorf("slice %d sums to %s, not %d", k, got.Columns[1].Text(k), want)
		}
	}
	got = fetch(t, session, "SELECT count(*) FROM t a JOIN t b ON b.rowid = a.rowid + 1 WHERE b.value > a.value")
	if got.Columns[0].Int(0) != rises {
		t.Errorf("%d rises, not %d", got.Columns[0].Int(0), rises)
	}
	got = fetch(t, session, "SELECT rowid FROM t ORDER BY value DESC LIMIT 1")
	if want := slices.Index(samples, slices.Max(samples)); got.Columns[0].Int(0) != int64(want) {
		t.Errorf("the brightest is row %d, not %d", got.Columns[0].Int(0), want)
	}
}

func TestAVolumeThatFitsOnlyReducedIsRefused(t *testing.T) {
	dev := enginetest.Device(t, engine.Options{Limits: engine.Limits{Memory: 200_000}})
	source := data.NewVolume([3]int{64, 64, 64}, make([]uint8, 64*64*64))
	if _, err := tabulate.Add(t.Context(), dev, query.NewSession(dev), "t", source, 0); err == nil || !strings.Contains(err.Error(), "a query needs all") {
		t.Errorf("got %v", err)
	}
}

func TestEventsAreThoseOfAPlainLoop(t *testing.T) {
	for name, c := range map[string]struct {
		gap   int64
		bytes int
	}{"short": {1000, 0}, "years in chunks": {1 << 24, 16 << 10}} {
		t.Run(name, func(t *testing.T) {
			events, random := &data.Events{Bounds: image.Rect(-7, 3, 20, 30), Palette: data.Palette16}, rand.New(rand.NewPCG(3, 4))
			for ms := int64(1_490_000_000_000); events.Len() < 9001; ms += random.Int64N(c.gap) {
				events.Append(ms, events.Bounds.Min.Add(image.Pt(random.IntN(27), random.IntN(27))), random.IntN(16))
			}
			session := add(t, enginetest.Device(t, engine.Options{Limits: engine.Limits{BufferBytes: c.bytes}}), events, 0)
			all, late := fetch(t, session, "FROM t"), 0
			for stroke := range events.Len() {
				at, c := events.Point(stroke), events.Palette[events.Colors[stroke]]
				got := fmt.Sprintln(all.Columns[0].Int(stroke), all.Columns[1].Int(stroke), all.Columns[2].Int(stroke), all.Columns[3].Text(stroke))
				if want := fmt.Sprintf("%d %d %d #%02X%02X%02X\n", events.Time(stroke), at.X, at.Y, c.R, c.G, c.B); got != want {
					t.Fatalf("stroke %d is %q, not %q", stroke, got, want)
				}
				if events.Time(stroke) > events.Time(5000) && at.X < 0 && c == data.RGB(0xe50000) {
					late++
				}
			}
			got := fetch(t, session, fmt.Sprintf("SELECT x FROM t WHERE time > '%s' AND x < 0 AND color = '#E50000'", data.TimeText(events.Time(5000))))
			if got.Rows != late {
				t.Errorf("%d rows, not %d", got.Rows, late)
			}
		})
	}
}

func TestParticlesHaveTheirFileColumns(t *testing.T) {
	snapshot := &data.Particles{HaloName: "dark", IDs: []uint64{7, 1 << 40}, All: []data.Particle{
		{Position: mgl32.Vec3{1, 2, 3}, Velocity: mgl32.Vec3{4, 5, 6}, Mass: 0.5, Species: data.Star},
		{Position: mgl32.Vec3{-1, -2, -3}, Velocity: mgl32.Vec3{-4, -5, -6}, Mass: 2, Species: data.Halo},
	}}
	got, row := fetch(t, add(t, enginetest.Device(t), snapshot, 0), "FROM t WHERE mass > 1"), ""
	for _, column := range got.Columns {
		row += column.Name + "=" + column.Text(0) + " "
	}
	if row != "x=-1 y=-2 z=-3 vx=-4 vy=-5 vz=-6 mass=2 species=dark id=1099511627776 " || got.Rows != 1 {
		t.Errorf("%d rows, of which the first is %s", got.Rows, row)
	}
}
