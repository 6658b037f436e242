package video

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"os/exec"
	"strings"
	"syscall"
)

func writeMP4(ctx context.Context, path string, framesPerSecond int, frames Frames) error {
	var ffmpeg *exec.Cmd
	var pixels io.WriteCloser
	var complaint strings.Builder
	err := frames(func(frame *image.RGBA) (err error) {
		if ffmpeg == nil {
			// Players want 4:2:0 colour, which needs even sides. "file:" keeps a name from being read as an option or a protocol.
			started := exec.CommandContext(ctx, "ffmpeg", "-v", "error", "-y",
				"-f", "rawvideo", "-pix_fmt", "rgb0", "-s", fmt.Sprintf("%dx%d", frame.Rect.Dx(), frame.Rect.Dy()), "-r", fmt.Sprint(framesPerSecond), "-i", "-",
				"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p", "-colorspace", "bt709",
				"-crf", "16", "-preset", "veryfast", "-movflags", "+faststart", "-f", "mp4", "file:"+path)
			started.Stderr = &complaint
			if pixels, err = started.StdinPipe(); err != nil {
				return err
			}
			if err := started.Start(); err != nil {
				return err
			}
			ffmpeg = started
		}
		for y := frame.Rect.Min.Y; y < frame.Rect.Max.Y && err == nil; y++ {
			_, err = pixels.Write(frame.Pix[frame.PixOffset(frame.Rect.Min.X, y):][:4*frame.Rect.Dx()])
		}
		return err
	})
	if ffmpeg == nil {
		return cmp.Or(err, errNoFrames)
	}
	closing := pixels.Close()
	// On a full disk, some versions complain and yet report success.
	if failure := ffmpeg.Wait(); (failure != nil || complaint.Len() > 0) && ctx.Err() == nil {
		for _, full := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT} { // which it would blame on the codec
			if strings.Contains(strings.ToLower(complaint.String()), full.Error()) {
				return full
			}
		}
		first, _, _ := strings.Cut(complaint.String(), "\n")
		return fmt.Errorf("cannot be written: ffmpeg failed: %s", cmp.Or(strings.ReplaceAll(first, path, "it"), fmt.Sprint(failure)))
	}
	return cmp.Or(ctx.Err(), err, closing)
}
