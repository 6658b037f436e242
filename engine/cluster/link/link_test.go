package link

import (
	"bytes"
	"crypto/tls"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"vitrine/engine/data"
)

func listening(t *testing.T) (*Server, data.Connection) {
	s := NewServer(About{Source: "secret.tipsy", Ranks: []Process{{}}})
	t.Cleanup(func() { s.Close(&EndError{Reason: "done"}) })
	c, err := s.Listen(Loopback)
	if err != nil || !strings.HasPrefix(c.Address, "127.0.0.1:") {
		t.Fatal(c.Address, err)
	}
	return s, c
}

func TestAWrongTokenGetsNothing(t *testing.T) {
	s, c := listening(t)
	for name, say := range map[string]func(io.Writer) error{
		"a wrong token":  func(w io.Writer) error { return writeJSON(w, kindHello, hello{protocol, "x" + c.Token[1:], false}) },
		"no token":       func(w io.Writer) error { return writeJSON(w, kindHello, hello{Protocol: protocol}) },
		"a command":      func(w io.Writer) error { return writeJSON(w, kindCommand, Command{Stop: true}) },
		"a long message": func(w io.Writer) error { _, err := w.Write([]byte{byte(kindHello), 255, 255, 255, 255}); return err },
	} {
		conn, err := tls.Dial("tcp", c.Address, &tls.Config{InsecureSkipVerify: true})
		if err != nil {
			t.Fatal(err)
		}
		if err := say(conn); err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(conn); len(got) > 0 || len(s.Events) > 0 {
			t.Errorf("%s got %q, and made %d events", name, got, len(s.Events))
		}
		conn.Close()
	}
}

func TestTheTokenGoesOnlyToTheRightCertificate(t *testing.T) {
	_, c := listening(t)
	_, other := listening(t)
	c.Fingerprint = other.Fingerprint
	if _, err := Dial(t.Context(), c); err == nil || !strings.Contains(err.Error(), "not the run of this connection file") {
		t.Error(err)
	}
}

func TestAViewIsBoundedAndTheEndIsTold(t *testing.T) {
	s, c := listening(t)
	client, err := Dial(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	client.Look(View{Size: image.Pt(1e6, 1e6)})
	<-s.Events // it joined
	if size := (<-s.Events).Command.View.Size; size.X*size.Y > MostPixels || size.X != size.Y {
		t.Errorf("the size is %v", size)
	}
	s.Close(&EndError{Reason: "rank 2 died", Failed: true})
	<-client.Done()
	if end, ok := errors.AsType[*EndError](client.Err()); !ok || *end != (EndError{"rank 2 died", true}) {
		t.Error(client.Err())
	}
}

func TestFramesAreLosslessOrLighter(t *testing.T) {
	picture, random := image.NewRGBA(image.Rect(0, 0, 131, 101)), rand.New(rand.NewPCG(1, 2))
	for i := range picture.Pix {
		if y := i / picture.Stride; i%4 == 3 {
			picture.Pix[i] = 255
		} else if y >= stripRows {
			picture.Pix[i] = byte(y + 40*(i%4) + random.IntN(8))
		}
	}
	sizes := map[int]int{}
	for quality, tolerance := range map[int]float64{lossless: 0, 80: 3} {
		strips, err := encode(picture, quality)
		if err != nil {
			t.Fatal(err)
		}
		got, err := decode(strips, picture.Rect.Size(), quality == lossless)
		off := 0
		for i, value := range picture.Pix {
			off += int(max(value, got.Pix[i]) - min(value, got.Pix[i]))
		}
		if mean := float64(off) / float64(len(got.Pix)); err != nil || mean > tolerance {
			t.Errorf("at quality %d the mean error is %g: %v", quality, mean, err)
		}
		sizes[quality], strips[1] = len(bytes.Join(strips, nil)), strips[3]
		if _, err := decode(strips, picture.Rect.Size(), quality == lossless); err == nil {
			t.Errorf("at quality %d a strip of the wrong size was taken", quality)
		}
	}
	if sizes[80]*2 > sizes[lossless] || sizes[lossless]*2 > len(picture.Pix) {
		t.Errorf("the sizes are %v", sizes)
	}
}
