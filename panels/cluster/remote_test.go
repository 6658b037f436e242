package cluster_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vitrine/app"
	"vitrine/app/apptest"
	"vitrine/app/rank/ranktest"
	"vitrine/engine/cluster/session"
	"vitrine/internal/ssh/sshtest"
)

func TestARunOpensBySSH(t *testing.T) {
	const remote = "ada@login:jobs/my run.json"
	ranktest.NeedMPI(t)
	home, logins := sshtest.Install(t)
	config := app.Config{Interactive: true, Home: t.TempDir()}
	u := apptest.StartWith(t, config)
	u.Press("Ctrl+O")
	u.Enter("Path", remote)
	await(u, "no such file on that machine")
	u.Look("ssh-no-file")

	if err := os.Mkdir(filepath.Join(home, "jobs"), 0o700); err != nil {
		t.Fatal(err)
	}
	job, err := session.Launch(t.Context(), 1, filepath.Join(home, "jobs/my run.json"), "--particles=300", "--steps=0")
	if err != nil {
		t.Fatal(err)
	}
	defer job.Close()
	u.Click("Attach")
	await(u, "300 particles on 1 rank")

	workspace := filepath.Join(t.TempDir(), "w.vitrine")
	u.Press("Ctrl+S")
	u.Enter("File name", workspace)
	await(u, "Saved")
	if text, _ := os.ReadFile(workspace); !strings.Contains(string(text), `"`+remote+`"`) {
		t.Errorf("the workspace is %s", text)
	}
	u.Press("Ctrl+N")
	u.Expect("ada@login:jobs/")
	before := len(logins())
	u.Drop(workspace)
	if await(u, "Not attached to the run at "+remote); len(logins()) != before {
		t.Error("a workspace has logged in unasked")
	}
	u.Click("Attach")
	await(u, "300 particles on 1 rank")

	u.Press("Ctrl+N")
	u.Click("my run.json")
	await(u, "300 particles on 1 rank")
}
