package main

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"
)

// vitrine runs the command line in this process.
func vitrine(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(t.Context(), args, &out, &errs)
	return out.String(), errs.String(), status
}

// vitrineJSON runs a command that must succeed, with --json.
func vitrineJSON(t *testing.T, args ...string) (fields map[string]any) {
	t.Helper()
	stdout, stderr, status := vitrine(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &fields); status != 0 || err != nil {
		t.Fatalf("%v: status %d, %v\n%s%s", args, status, err, stdout, stderr)
	}
	return fields
}

func TestExitStatus(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		says   string
	}{
		"--version":                       {0, "vitrine version"},
		"info":                            {2, "--help"},
		"query x":                         {2, "vitrine query SQL"},
		"qeury x y":                       {2, "did you mean query?"},
		"info x --skip -1":                {2, "a whole number"},
		"render --size 99999x99 -o x.png": {1, "too large"},
		"info x --colour":                 {2, "--colour"},
		"info x --as picture":             {2, "volume, table"},
		"bench . nothing":                 {2, `"nothing"`},
		"info missing.nii":                {1, "missing.nii: no such file"},
		"iso example:connectome":          {1, "opens as table"},
		"info example:nothing":            {1, "no such example"},
		"info --json main_test.go":        {1, "main_test.go: "},
	} {
		stdout, stderr, status := vitrine(t, strings.Fields(line)...)
		if status != want.status || !strings.Contains(stdout+stderr, want.says) || (status != 0 && stdout != "") {
			t.Errorf("%s: status %d, stdout %q, stderr %q", line, status, stdout, stderr)
		}
	}
}

func TestEveryCommandShowsAnExample(t *testing.T) {
	for _, subcommand := range subcommands {
		name := subcommand().Name()
		if stdout, _, _ := vitrine(t, name, "--help"); !strings.Contains(stdout, "Examples:\n  vitrine "+name) {
			t.Errorf("%s --help:\n%s", name, stdout)
		}
	}
}

func TestJSONSpellsWhatIsNotFinite(t *testing.T) {
	var out bytes.Buffer
	fields := report{{Name: "b", Value: []float64{math.NaN(), math.Inf(-1), 0.5}}, {Name: "a", Value: uint64(math.MaxUint64)}}
	if err := fields.print(&out, true); err != nil || out.String() != `{"b":["NaN","-Infinity",0.5],"a":18446744073709551615}`+"\n" {
		t.Errorf("got %s, %v", &out, err)
	}
}
