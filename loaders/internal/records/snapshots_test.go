package records_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"vitrine/engine/data"
	"vitrine/internal/corpus"
	"vitrine/loaders"
	"vitrine/loaders/gadget"
	"vitrine/loaders/internal/gridtest"
	"vitrine/loaders/internal/records"
	"vitrine/loaders/tipsy"
)

func load(t *testing.T, files map[string][]byte, open string) (*data.Particles, error) {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dataset, err := loaders.Open(t.Context(), loaders.Options{}, filepath.Join(dir, open))
	p, _ := dataset.(*data.Particles)
	return p, err
}

func loadOne(t *testing.T, content []byte) (*data.Particles, error) {
	return load(t, map[string][]byte{"snapshot": content}, "snapshot")
}

func near(got, want any) bool {
	switch want := want.(type) {
	case float64:
		return math.Abs(got.(float64)-want) <= 1e-6*math.Abs(want)
	case []any:
		return slices.EqualFunc(got.([]any), want, near)
	}
	return reflect.DeepEqual(got, want)
}

func TestTheCorpus(t *testing.T) {
	dir := corpus.Path(t, "particles")
	var expected map[string]map[string]any
	text, _ := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err := json.Unmarshal(text, &expected); err != nil || len(expected) == 0 {
		t.Fatal(err)
	}
	for name, want := range expected {
		dataset, err := loaders.Open(t.Context(), loaders.Options{}, filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, field := range dataset.Info() {
			var got any
			text, _ := json.Marshal(field.Value)
			if err := json.Unmarshal(text, &got); err != nil || !near(got, want[field.Name]) {
				t.Errorf("%s: %s is %v, not %v", name, field.Name, got, want[field.Name])
			}
		}
	}
}

var three = []data.Particle{
	{Position: mgl32.Vec3{1, 2, 3}, Velocity: mgl32.Vec3{4, 5, 6}, Mass: 0.5, Species: data.Gas},
	{Position: mgl32.Vec3{-1, -2, -3}, Velocity: mgl32.Vec3{7, 8, 9}, Mass: 2, Species: data.Halo},
	{Position: mgl32.Vec3{10, 20, 30}, Velocity: mgl32.Vec3{0, -1, 0}, Mass: 0.25, Species: data.Star},
}

func pack(order binary.ByteOrder, values ...any) (raw []byte) {
	for _, value := range values {
		raw, _ = binary.Append(raw, order, value)
	}
	return raw
}

func wide(v mgl32.Vec3, double bool) any {
	if double {
		return [3]float64{float64(v[0]), float64(v[1]), float64(v[2])}
	}
	return v
}

func tipsyFile(order binary.ByteOrder, padding int, double bool) []byte {
	raw := pack(order, 1.5, [5]int32{3, 3, 1, 1, 1}, make([]byte, padding))
	for i, p := range three {
		raw = append(raw, pack(order, p.Mass, wide(p.Position, double), wide(p.Velocity, double), slices.Repeat([]float32{9}, []int{5, 2, 4}[i]))...)
	}
	return raw
}

// gadgetFile gives the halo's mass in the header, and the others' in a block.
func gadgetFile(order binary.ByteOrder, all []data.Particle, files int32, double, labelled bool) (raw []byte) {
	block := func(label string, content []byte) {
		if labelled {
			raw = append(raw, pack(order, int32(8), []byte(label), int32(len(content)+8), int32(8))...)
		}
		raw = append(raw, pack(order, int32(len(content)), content, int32(len(content)))...)
	}
	var counts [6]int32
	var positions, velocities, ids, masses []byte
	for _, p := range all {
		counts[p.Species]++
		positions, velocities = append(positions, pack(order, wide(p.Position, double))...), append(velocities, pack(order, wide(p.Velocity, double))...)
		id, mass := pack(order, uint32(100+p.Species)), pack(order, p.Mass)
		if double {
			id, mass = pack(order, uint64(100+p.Species)), pack(order, float64(p.Mass))
		}
		if ids = append(ids, id...); p.Species != data.Halo {
			masses = append(masses, mass...)
		}
	}
	block("HEAD", pack(order, counts, [6]float64{1: 2}, 1.5, 0.0, [2]int32{}, [6]int32{1, 1, 0, 0, 1}, int32(0), files, [128]byte{}))
	block("POS ", positions)
	block("VEL ", velocities)
	block("ID  ", ids)
	if labelled {
		block("POT ", pack(order, make([]float32, 2))) // as long as the masses
	}
	block("MASS", masses)
	return raw
}

// gadget4File has the shorter header of a Gadget 4 that was built for five species.
func gadget4File(order binary.ByteOrder) []byte {
	counts := [5]int64{1, 1, 0, 0, 1}
	head := pack(order, int32(168), counts, counts, [5]float64{1: 2}, [3]float64{1.5}, [2]int32{1}, [2]int64{}, int32(168))
	return append(head, gadgetFile(order, three, 1, false, false)[264:]...)
}

func gzipped(raw []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(raw)
	_ = w.Close()
	return packed.Bytes()
}

func TestEveryVariantGivesTheSameParticles(t *testing.T) {
	for _, order := range records.Orders {
		for name, raw := range map[string][]byte{
			"tipsy": tipsyFile(order, 4, false), "tipsy, unpadded": tipsyFile(order, 0, false), "tipsy, double": tipsyFile(order, 4, true),
			"gadget": gadgetFile(order, three, 1, false, false), "gadget, double": gadgetFile(order, three, 0, true, false),
			"gadget 2": gadgetFile(order, three, 1, false, true), "gadget 4": gadget4File(order),
		} {
			for _, content := range [][]byte{raw, gzipped(raw)} {
				p, err := loadOne(t, content)
				if err != nil || p.Time != 1.5 || !slices.Equal(p.All, three) || p.IDs != nil && !slices.Equal(p.IDs, []uint64{100, 101, 104}) {
					t.Errorf("%s, %v: %v, %v", name, order, p, err)
				}
			}
		}
	}
}

func TestASnapshotOfSeveralFiles(t *testing.T) {
	files := map[string][]byte{"snap.0": gadgetFile(binary.BigEndian, three[:2], 2, false, false), "snap.1": gadgetFile(binary.BigEndian, three[2:], 2, false, false)}
	for _, open := range []string{"snap.1", "."} {
		if p, err := load(t, files, open); err != nil || !slices.Equal(p.All, three) {
			t.Errorf("%s: %v, %v", open, p, err)
		}
	}
	delete(files, "snap.1")
	if _, err := load(t, files, "snap.0"); err == nil || !strings.Contains(err.Error(), "snap.1") {
		t.Errorf("with a file missing: %v", err)
	}
}

func TestDamageIsExplained(t *testing.T) {
	le := binary.LittleEndian
	tip, gad := tipsyFile(le, 4, false), gadgetFile(le, three, 1, false, false)
	overwrite := func(raw []byte, at int, values ...any) []byte {
		raw = slices.Clone(raw)
		copy(raw[at:], pack(le, values...))
		return raw
	}
	for i, c := range []struct {
		raw  []byte
		says string
	}{
		{tip[:len(tip)-7], "cut short"}, {gad[:len(gad)-7], "cut short"}, {append(slices.Clone(tip), 1), "more bytes than"},
		{overwrite(tip, 8, [5]int32{2e9, 3, 2e9, 0, 0}), "cut short"}, {overwrite(gad, 4, int32(2e9)), "cut short"},
		{overwrite(gad, 4, int32(2)), "block of positions"}, {overwrite(tip, 36, float32(math.NaN())), "particle 1"},
	} {
		if _, err := loadOne(t, c.raw); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		number := rapid.Float32Range(-1e9, 1e9)
		p := &data.Particles{Time: rapid.Float64Range(0, 99).Draw(rt, "time")}
		for i := range rapid.IntRange(1, 12).Draw(rt, "count") {
			v := rapid.SliceOfN(number, 6, 6).Draw(rt, "numbers")
			species := data.Species(rapid.IntRange(0, 5).Draw(rt, "species"))
			p.All = append(p.All, data.Particle{Position: mgl32.Vec3(v), Velocity: mgl32.Vec3(v[3:]), Mass: float32(i), Species: species})
			p.IDs = append(p.IDs, rapid.Uint64().Draw(rt, "id"))
		}
		for name, write := range map[string]func(io.Writer, *data.Particles) error{"gadget": gadget.Write, "tipsy": tipsy.Write} {
			var file bytes.Buffer
			if err := write(&file, p); err != nil {
				rt.Fatal(err)
			}
			got, err := loadOne(t, file.Bytes())
			if err != nil || got.Time != p.Time || len(got.All) != len(p.All) {
				rt.Fatalf("%s: %v, %v", name, got, err)
			}
			for i, one := range got.All {
				want := p.All[int(one.Mass)]
				if name == "tipsy" {
					want.Species = []data.Species{data.Gas, data.Halo, data.Star, data.Star, data.Star, data.Halo}[want.Species]
				} else if got.IDs[i] != p.IDs[int(one.Mass)] {
					rt.Fatal("IDs ", got.IDs)
				}
				if one != want {
					rt.Fatalf("%s: %v, not %v", name, one, want)
				}
			}
		}
	})
}

func FuzzSnapshots(f *testing.F) {
	le, be := binary.LittleEndian, binary.BigEndian
	gridtest.Fuzz(f, "snapshot", data.KindParticles, tipsyFile(be, 4, false), tipsyFile(le, 4, true), gadgetFile(le, three, 1, false, false), gadgetFile(be, three, 1, true, true))
}
