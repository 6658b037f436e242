package handoff

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

// asAnotherUser makes a socket with a credential that is not the test's.
func asAnotherUser(t *testing.T, act func() error) {
	const nobody = 65534
	if err := syscall.Seteuid(nobody); err != nil {
		t.Skip("only root can act as another user")
	}
	if err := errors.Join(act(), syscall.Seteuid(0)); err != nil {
		t.Fatal(err)
	}
}

func TestOtherUsersGetNothingAndGiveNothing(t *testing.T) {
	name := fmt.Sprint("test-", os.Getpid())
	giver, err := Listen(name, 0, []byte("hello"), func([]byte) { t.Error("it heard another user") })
	if err != nil {
		t.Fatal(err)
	}
	defer giver.Close()
	own, err := Attach(name, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer own.Close()

	var conn *net.UnixConn
	var impostor *net.UnixListener
	first, second := address(name, 0), address(name, 1)
	asAnotherUser(t, func() (err error) {
		if conn, err = net.DialUnix("unixpacket", nil, first); err == nil {
			impostor, err = net.ListenUnix("unixpacket", second)
		}
		return err
	})
	defer conn.Close()
	defer impostor.Close()
	if n, err := conn.Read(make([]byte, mostNote)); err == nil || own.Gone() != nil {
		t.Errorf("it read %d bytes; the user's own taker: %v", n, own.Gone())
	}
	if _, err := Attach(name, 1); err == nil || !strings.Contains(err.Error(), "belongs to user") {
		t.Error(err)
	}
}
