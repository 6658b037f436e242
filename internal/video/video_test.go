package video_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"vitrine/internal/video"
)

const frames = 30

// painting adds a column of another colour in every second frame.
func painting(emit func(*image.RGBA) error) error {
	picture := image.NewRGBA(image.Rect(0, 0, 33, 17))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for i := range frames {
		draw.Draw(picture, image.Rect(i/2, 0, i/2+1, 17), image.NewUniform(color.RGBA{R: uint8(i / 2 * 16), B: 77, A: 255}), image.Point{}, draw.Src)
		if err := emit(picture); err != nil {
			return err
		}
	}
	return nil
}

func TestGIFIsExactForFewColours(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.gif")
	if err := video.Write(t.Context(), path, 30, painting); err != nil {
		t.Fatal(err)
	}
	file, _ := os.Open(path)
	defer file.Close()
	film, err := gif.DecodeAll(file)
	if err != nil {
		t.Fatal(err)
	}
	screen, hundredths := image.NewRGBA(film.Image[0].Rect), 0
	for i, part := range film.Image {
		draw.Draw(screen, part.Rect, part, part.Rect.Min, draw.Src)
		hundredths += film.Delay[i]
	}
	if got := screen.RGBAAt(14, 8); hundredths != 100 || got != (color.RGBA{R: 224, B: 77, A: 255}) || screen.RGBAAt(15, 8).G != 255 {
		t.Errorf("it lasts %d hundredths, and ends on %v", hundredths, got)
	}
}

func TestMP4HoldsEveryFrame(t *testing.T) {
	if video.Extensions()[0] != ".mp4" {
		t.Skip("ffmpeg is not installed; `make test` installs it")
	}
	path := filepath.Join(t.TempDir(), "-odd: name.mp4")
	if err := video.Write(t.Context(), path, 30, painting); err != nil {
		t.Fatal(err)
	}
	grey, err := exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-i", "file:"+path, "-f", "rawvideo", "-pix_fmt", "gray", "-").Output()
	if err != nil || len(grey) != frames*34*18 || grey[8*34+10] < 200 || grey[len(grey)-8*34+10] > 100 {
		t.Errorf("%v; %d bytes", err, len(grey))
	}
}

func TestAFailureLeavesNoFile(t *testing.T) {
	folder, failure := t.TempDir(), errors.New("no more frames")
	for _, extension := range video.Extensions() {
		err := video.Write(t.Context(), filepath.Join(folder, "out"+extension), 30, func(emit func(*image.RGBA) error) error {
			return errors.Join(painting(emit), failure)
		})
		if left, _ := os.ReadDir(folder); !errors.Is(err, failure) || len(left) > 0 {
			t.Errorf("%s: %v; left %v", extension, err, left)
		}
	}
}
