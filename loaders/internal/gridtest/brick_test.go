package gridtest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/internal/corpus"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

// checkBricks compares bricks with the same voxels of the whole, and reports whether the format read them alone.
func checkBricks(t *testing.T, path string) (alone bool) {
	t.Helper()
	dataset, err := loaders.Open(t.Context(), loaders.Options{}, path)
	whole, ok := dataset.(*data.Volume)
	if err != nil || !ok {
		return false
	}
	random, size := rand.New(rand.NewPCG(1, 2)), whole.Type.Size()
	for round := range 4 {
		var brick loaders.Brick
		for axis, length := range whole.Dims {
			if round > 0 {
				brick.First[axis] = random.IntN(length)
				brick.Dims[axis] = 1 + random.IntN(length-brick.First[axis])
			}
		}
		dataset, err := loaders.OpenBrick(t.Context(), loaders.Options{}, &brick, path)
		gridtest.Must(t, err)
		got, want := dataset.(*data.Volume), *whole
		if brick.Alone {
			want.Samples = []byte{}
			for row := range brick.Dims[1] * brick.Dims[2] {
				y, z := brick.First[1]+row%brick.Dims[1], brick.First[2]+row/brick.Dims[1]
				want.Samples = append(want.Samples, whole.Samples[((z*whole.Dims[1]+y)*whole.Dims[0]+brick.First[0])*size:][:brick.Dims[0]*size]...)
			}
		}
		same := bytes.Equal(got.Samples, want.Samples)
		if got.Samples, want.Samples = nil, nil; !same || !reflect.DeepEqual(*got, want) {
			t.Errorf("%s, %+v: the samples are equal: %v; got %+v, want %+v", path, brick, same, *got, want)
		}
		if !brick.Alone {
			return false
		}
	}
	return true
}

func TestBricksEqualTheirPartOfTheWhole(t *testing.T) {
	alone := map[string]bool{}
	for name, files := range writings() {
		if checkBricks(t, save(t, files)) {
			family, _, _ := strings.Cut(name, " ")
			alone[family] = true
		}
	}
	for _, family := range []string{"nrrd", "mrc", "vtk", "zarr"} {
		if !alone[family] {
			t.Errorf("%s never reads a brick alone; those that do: %v", family, alone)
		}
	}
}

func TestBricksOfTheCorpus(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(corpus.Path(t, "volumes"), "*"))
	for _, path := range paths {
		if stat, err := os.Stat(path); err == nil && stat.Size() < 4<<20 {
			t.Log(filepath.Base(path), checkBricks(t, path))
		}
	}
}

func bytesRead(t *testing.T) (count int) {
	text, err := os.ReadFile("/proc/self/io")
	if err != nil {
		t.Skip(err)
	}
	_, err = fmt.Sscanf(string(text), "rchar: %d", &count)
	gridtest.Must(t, err)
	return count
}

func TestABrickReadsLittleElse(t *testing.T) {
	path := gridtest.Save(t, t.TempDir(), "wide_8192x32x16_uint16.raw", make([]byte, 8192*32*16*2))
	brick, before := loaders.Brick{First: [3]int{4000, 8, 8}, Dims: [3]int{2048, 16, 8}}, bytesRead(t)
	_, err := loaders.OpenBrick(t.Context(), loaders.Options{}, &brick, path)
	if read, want := bytesRead(t)-before, 2048*16*8*2; err != nil || read < want || read > 2*want {
		t.Errorf("read %d bytes for a brick of %d: %v", read, want, err)
	}
	brick.First[2]++
	if _, err := loaders.OpenBrick(t.Context(), loaders.Options{}, &brick, path); err == nil {
		t.Error("a brick past the end was read")
	}
}
