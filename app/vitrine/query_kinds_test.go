package main

import (
	"fmt"
	"strings"
	"testing"

	"vitrine/app/apptest"
	"vitrine/app/open"
	"vitrine/engine/data"
	"vitrine/loaders"
)

func TestQueryCountsVoxelsEventsAndParticlesAsALoopDoes(t *testing.T) {
	for path, condition := range map[string]string{"example:head": "value > 185", "example:canvas": "x < 100", "example:galaxies": "species = 'gas'"} {
		dataset, err := open.Dataset(t.Context(), loaders.Options{}, path)
		if err != nil {
			t.Fatal(err)
		}
		passes := map[bool]int{}
		switch dataset := dataset.(type) {
		case *data.Volume:
			for voxel := range dataset.Voxels() {
				passes[dataset.At(0, voxel, 0, 0) > 185]++
			}
		case *data.Events:
			for stroke := range dataset.Len() {
				passes[dataset.Point(stroke).X < 100]++
			}
		case *data.Particles:
			passes[true] = dataset.Counts()[data.Gas]
		}
		got, complaint, _ := vitrine(t, "query", "SELECT count(*) AS n FROM t WHERE "+condition, "t="+path)
		if want := fmt.Sprintf("n\n%d\n", passes[true]); got != want || passes[true] == 0 {
			t.Errorf("%s gives %q, not %q; %s", path, got, want, complaint)
		}
	}
}

func TestInfiniteDatesCompareButHaveNoYear(t *testing.T) {
	path := apptest.WriteFile(t, "t.csv", "d,s\n2024-01-31,2024-01-31 10:00\ninfinity,-infinity\n")
	for query, want := range map[string]string{
		"SELECT max(d) a, min(s) b FROM t WHERE d > '2000-01-01'":                                         "Infinity,-Infinity",
		"SELECT max(year(d)), min(hour(s)), max(d + 1), min(s::DATE), min(date_trunc('month', s)) FROM t": "2024,10,2024-02-01,-Infinity,2024-01-01T00:00:00",
		"SELECT count(*) FROM t WHERE d > s":                                                              "1",
	} {
		if stdout, stderr, _ := vitrine(t, "query", query, path); !strings.HasSuffix(stdout, "\n"+want+"\n") {
			t.Errorf("%s gives %s%s", query, stdout, stderr)
		}
	}
}
