package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vitrine/engine/cluster"
	"vitrine/engine/cluster/link"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
	"vitrine/internal/ssh/sshtest"
	"vitrine/loaders/connection"
)

func TestAttachingBySSH(t *testing.T) {
	var c data.Connection
	owner := inProcess(t, cluster.Config{Pacing: cluster.Pacing{Paused: true}, Serve: func(s *link.Server) (err error) {
		c, err = s.Listen(link.Loopback)
		return err
	}})
	want := frameOf(t, owner, overview(owner), 0).Picture
	for node, route := range map[string]string{
		c.Host:      "ada@login ada@login",
		"node7":     "ada@login ada@login node7",
		"jump-only": "ada@login ada@login jump-only ada@jump-only",
		"closed":    "Connection refused). Its job has ended, or needs --listen",
		"-oBad=1":   "no plain name",
	} {
		t.Run(node, func(t *testing.T) {
			home, logins := sshtest.Install(t)
			there := c
			there.Host = node
			if err := connection.Write(filepath.Join(home, "run.json"), there); err != nil {
				t.Fatal(err)
			}
			s, err := session.Attach(t.Context(), data.Connection{Remote: "ada@login:run.json"})
			if err != nil {
				if !strings.Contains(err.Error(), route) {
					t.Error(err)
				}
				return
			}
			defer s.Close()
			s.Insist()
			if got := frameOf(t, s, overview(s), 0).Picture; !slices.Equal(got.Pix, want.Pix) || strings.Join(logins(), " ") != route || s.Owned() {
				t.Errorf("the picture differs, or it came by %v", logins())
			}
			second, err := s.Join(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			defer second.Close()
			if tunnelOnly := strings.TrimPrefix(route, "ada@login"); strings.Join(logins(), " ") != route+tunnelOnly {
				t.Errorf("a second viewer came by %v", logins())
			}
		})
	}
	until(t, owner, "all have left", func(s *link.Status) bool { return s.Viewers == 1 })

	home, _ := sshtest.Install(t)
	if err := os.WriteFile(filepath.Join(home, "a.csv"), []byte("a,b\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := session.Fetch(t.Context(), "ada@login:a.csv"); err == nil || !strings.Contains(err.Error(), "copy it here") {
		t.Error(err)
	}
}
