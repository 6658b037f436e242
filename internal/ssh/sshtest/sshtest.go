// Package sshtest lets a test binary stand in for ssh. All its machines are this one, and it dials only loopback.
package sshtest

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// refusals are what OpenSSH says, by the user or machine that gets it from the stand-in.
var refusals = map[string]string{
	"password":  "password@login: Permission denied (publickey,password).",
	"keyless":   "keyless@login: Permission denied (publickey).",
	"stranger":  "Host key verification failed.",
	"impostor":  "@    WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!     @\nHost key verification failed.",
	"closed":    "ssh: connect to host closed port 22: Connection refused",
	"jump-only": "Host key verification failed.",
}

func init() {
	if filepath.Base(os.Args[0]) == "ssh" {
		if err := serve(os.Args[1:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(255)
		}
		os.Exit(0)
	}
}

// Install puts the stand-in first on the PATH. It returns the home folder of its machines, and a function that lists its logins so far.
func Install(t *testing.T) (home string, logins func() []string) {
	t.Helper()
	bin, home := t.TempDir(), t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(bin, "ssh"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("SSHTEST_HOME", home)
	t.Setenv("SSHTEST_LOG", filepath.Join(bin, "log"))
	return home, func() []string {
		log, _ := os.ReadFile(filepath.Join(bin, "log")) // there is none before the first
		return strings.Fields(string(log))
	}
}

func serve(args []string) error {
	end := slices.Index(args, "--")
	options, login := args[:end], args[end+1]
	if slices.Contains(options, "-O") {
		return os.ErrNotExist
	}
	if log, err := os.OpenFile(os.Getenv("SSHTEST_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, login)
		log.Close()
	}
	for name := range strings.SplitSeq(login, "@") {
		if said, refused := refusals[name]; refused && (name != "jump-only" || !slices.Contains(options, "-J")) {
			return fmt.Errorf("Welcome to the cluster\n%s", said) //nolint:staticcheck // a banner
		}
	}
	if i := slices.Index(options, "-W"); i >= 0 {
		return forward(options[i+1])
	}
	cmd := exec.Command("sh", "-c", "printf 'what a start-up file prints'; "+strings.Join(args[end+2:], " "))
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Getenv("SSHTEST_HOME"), os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

func forward(address string) error {
	if !strings.HasPrefix(address, "127.0.0.1:") {
		return fmt.Errorf("no route to %s", address)
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin) // either end's leaving ends the tunnel
		conn.Close()
	}()
	_, _ = io.Copy(os.Stdout, conn)
	return nil
}
