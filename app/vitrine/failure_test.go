package main

import (
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app/apptest"
	"vitrine/internal/output/outputtest"
	"vitrine/internal/video"
)

func TestAnOutputThatCannotBeWrittenIsOneMessageAndLosesNothing(t *testing.T) {
	if !outputtest.Alone(t) {
		return
	}
	ball := filepath.Join(t.TempDir(), "ball.npy")
	apptest.WriteBall(t, ball, 12)
	log := apptest.WriteFile(t, "log.csv", "time,x,y,color\n1,0,0,1\n2,31,31,2\n")
	for _, c := range []struct{ extensions, args []string }{
		{[]string{".stl", ".ply", ".obj", ".glb", ".vtp"}, []string{"iso", ball}},
		{[]string{".csv", ".tsv", ".parquet"}, []string{"query", "SELECT * FROM log", log}},
		{[]string{".csv", ".parquet"}, []string{"query", "SELECT x, y, z, sqrt(value) FROM head LIMIT 1200000", "example:head"}}, // fails before its end
		{[]string{".png", ".parquet"}, []string{"replay", log}},
		{video.Extensions(), []string{"replay", log, "--duration", "1s"}},
		{[]string{".png"}, []string{"render", ball, "--size", "320x200"}},
	} {
		for _, extension := range c.extensions {
			out := apptest.WriteFile(t, "out"+extension, outputtest.Earlier)
			fails := func(path string) {
				_, stderr, status := vitrine(t, append(c.args, "-o", path)...)
				if status != 1 || strings.Count(stderr, "\n") != 1 || !strings.HasPrefix(stderr, "vitrine: "+path+": cannot be written: ") {
					t.Errorf("%s to %s: status %d, %q", c.args[0], extension, status, stderr)
				}
			}
			outputtest.WithFullDisk(t, func() { fails(out) })
			fails(filepath.Join(out, "below"+extension))
			outputtest.Untouched(t, filepath.Dir(out), filepath.Base(out))
		}
	}
}
