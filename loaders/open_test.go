package loaders_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/gridtest"
)

// echo registers a format for files that start with prefix. It loads their content as samples.
func echo(name, prefix string, sureness loaders.Match, key string) {
	loaders.Register(loaders.Format{
		Name: name, Kind: data.KindVolume,
		Match: func(src *loaders.Source) loaders.Match {
			if bytes.HasPrefix(src.Head, []byte(prefix)) {
				return sureness
			}
			return loaders.No
		},
		Key: func(*loaders.Source) string { return key },
		Load: func(ctx context.Context, sources []*loaders.Source, _ loaders.Options) (data.Dataset, error) {
			var all bytes.Buffer
			for _, src := range sources {
				content, err := src.Open(ctx)
				if err != nil {
					return nil, err
				}
				if _, err := io.Copy(&all, content); errors.Join(err, content.Close()) != nil {
					return nil, err
				}
			}
			return &data.Volume{Format: name, Samples: all.Bytes()}, nil
		},
	})
}

func init() {
	echo("plain", "\x00one", loaders.Signature, "")
	echo("special", "\x00one!", loaders.Refined, "")
	echo("series", "\x00part", loaders.Signature, "all")
	echo("shy", "\x00shy", loaders.IfAsked, "")
}

func TestTheSurestFormatReadsWhateverTheName(t *testing.T) {
	for content, want := range map[string]string{"\x00one": "plain", "\x00one!": "special"} {
		for _, name := range []string{"a.csv", "a.gz"} {
			v := gridtest.Open(t, loaders.Options{}, gridtest.Save(t, t.TempDir(), name, []byte(content)))
			if v.Format != want || string(v.Samples) != content {
				t.Errorf("%q as %s: read by %s as %q", content, name, v.Format, v.Samples)
			}
		}
	}
}

func TestSomeFormatsWaitToBeAsked(t *testing.T) {
	path := gridtest.Save(t, t.TempDir(), "a", []byte("\x00shy"))
	gridtest.Refused(t, path, "no format")
	if v := gridtest.Open(t, loaders.Options{As: data.KindVolume}, path); v.Format != "shy" {
		t.Errorf("read by %s", v.Format)
	}
}

func TestFoldersSplitIntoDatasets(t *testing.T) {
	dir := t.TempDir()
	gridtest.Must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	save := func(name, content string) string { return gridtest.Save(t, dir, name, []byte(content)) }
	want := [][]string{{save("a", "\x00part1"), save("sub/c", "\x00part2")}, {save("b", "\x00one")}}
	save(".hidden", "\x00one")
	save("notes", "\x00\x01\x02")
	if got := loaders.Split(loaders.Options{}, dir); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if v := gridtest.Open(t, loaders.Options{}, want[0]...); string(v.Samples) != "\x00part1\x00part2" {
		t.Errorf("the parts give %q", v.Samples)
	}
	gridtest.Refused(t, dir, "2 datasets")
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	dir := t.TempDir()
	gridtest.Refused(t, dir, "holds no file")
	gridtest.Refused(t, filepath.Join(dir, "absent"), "no such file")
	gridtest.Refused(t, gridtest.Save(t, dir, "a", nil), "empty")
	gridtest.Refused(t, gridtest.Save(t, dir, "b", []byte("\x1f\x8b\x08"+strings.Repeat("\xff", 20))), "gzip")
}

func TestCancellingStopsTheRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := loaders.Open(ctx, loaders.Options{}, gridtest.Save(t, t.TempDir(), "a", []byte("\x00one"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
