package connection_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/connection"
	_ "vitrine/loaders/tables"
)

const version1 = `{"format": "vitrine-connection", "version": 1, "address": "127.0.0.1:9", "token": "SECRET", "fingerprint": "ab"}`

var want = data.Connection{Format: data.ConnectionFormat, Version: 1, Address: "127.0.0.1:9", Token: "SECRET", Fingerprint: "ab"}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "run.json")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVersion1Opens(t *testing.T) {
	for _, content := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, ", ", ",\r\n")} {
		dataset, err := loaders.Open(t.Context(), loaders.Options{}, file(t, content))
		if got, _ := dataset.(*data.Connection); err != nil || got == nil || *got != want {
			t.Fatal(dataset, err)
		}
		if shown := fmt.Sprint(dataset.Info(), dataset.Summary()); strings.Contains(shown, want.Token) {
			t.Errorf("the token shows in %s", shown)
		}
	}
	for content, says := range map[string]string{strings.Replace(version1, ": 1,", ": 2,", 1): "update Vitrine", version1[:70]: "not a whole"} {
		if _, err := loaders.Open(t.Context(), loaders.Options{}, file(t, content)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestWriteIsPrivateAndSparesOtherFiles(t *testing.T) {
	path, newer := file(t, version1), want
	newer.Token = "OTHER"
	if err := connection.Write(path, newer); err != nil {
		t.Fatal(err)
	}
	want.RemoveFile(path)
	if stat, err := os.Stat(path); err != nil || stat.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", stat, err)
	}
	notes := file(t, "my notes")
	err := connection.Write(notes, want)
	if content, _ := os.ReadFile(notes); err == nil || string(content) != "my notes" {
		t.Errorf("%q, %v", content, err)
	}
}
