package connection_test

import (
	"encoding/json"
	"net"
	"strings"
	"testing"
	"unicode"

	"vitrine/engine/data"
)

func FuzzConnectionFile(f *testing.F) {
	f.Add(version1)
	f.Add("\ufeff" + strings.Replace(version1, `"token"`, `"host": "node7", "token"`, 1))
	f.Add(strings.Replace(version1, "127.0.0.1:9", `[::1]:9`, 1))
	f.Add(strings.Replace(version1, "127.0.0.1:9", `a\u001bc:9`, 1))
	f.Add(strings.Replace(version1, "version", "other", 1))
	f.Add(strings.Replace(version1, `"token"`, `"Remote": "a@b:c", "-": "a@b:c", "token"`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := data.ParseConnection([]byte(text))
		if err != nil {
			return
		}
		// A file must not send ssh anywhere, nor write to the terminal.
		if _, _, err := net.SplitHostPort(c.Address); err != nil || c.Remote != "" || c.Token == "" || c.Version < 1 ||
			strings.ContainsFunc(c.Address+c.Host+c.Fingerprint, unicode.IsControl) {
			t.Fatalf("%+v was taken", c)
		}
		written, _ := json.Marshal(c)
		if again, err := data.ParseConnection(written); err != nil || *again != *c {
			t.Errorf("%+v comes back as %+v: %v", c, again, err)
		}
	})
}
