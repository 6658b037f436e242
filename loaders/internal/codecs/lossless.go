package codecs

import (
	"bytes"
	"encoding/binary"
)

// losslessScan is what ITU T.81's process 14 needs from the markers. Debian 12 has no plain C library for it.
type losslessScan struct {
	precision, predictor, shift int
	restart                     int         // pixels between restart markers
	tables                      [4][]uint16 // by the next 16 bits: the code's length << 8 | its value
	selected                    [][]uint16  // for each component
}

// LosslessJPEG fills pixels from a lossless JPEG stream with one scan.
func (p Picture) LosslessJPEG(pixels, stream []byte) error {
	const startOfFrame, huffmanTables, restartInterval, startOfScan = 0xc3, 0xc4, 0xdd, 0xda
	var s losslessScan
	for stream = bytes.TrimPrefix(stream, []byte{0xff, 0xd8}); len(stream) >= 4 && stream[0] == 0xff; {
		marker, length := stream[1], int(binary.BigEndian.Uint16(stream[2:]))
		if marker == 0xff {
			stream = stream[1:]
			continue
		} else if length < 2 || 2+length > len(stream) {
			break
		}
		body := stream[4 : 2+length]
		switch stream = stream[2+length:]; {
		case marker == startOfFrame && len(body) >= 6:
			if int(binary.BigEndian.Uint16(body[1:])) == p.Height && int(binary.BigEndian.Uint16(body[3:])) == p.Width && int(body[5]) == p.Components {
				s.precision = int(body[0])
			}
		case marker == huffmanTables:
			s.readTables(body)
		case marker == restartInterval && len(body) == 2:
			s.restart = int(binary.BigEndian.Uint16(body))
		case marker == startOfScan && len(body) == 4+2*p.Components:
			for i := range p.Components {
				s.selected = append(s.selected, s.tables[body[2+2*i]>>4&3])
			}
			s.predictor, s.shift = int(body[len(body)-3]), int(body[len(body)-1]&15)
			return s.decode(p, pixels, bitReader{rest: stream})
		}
	}
	return ErrDamaged
}

func (s *losslessScan) readTables(body []byte) {
	for len(body) > 17 {
		table, counts, values, at := make([]uint16, 1<<16), body[1:17], body[17:], 0
		for shorter, count := range counts {
			for _, value := range values[:min(int(count), len(values))] {
				for end := min(at+1<<(15-shorter), len(table)); at < end; at++ {
					table[at] = uint16(shorter+1)<<8 | uint16(value)
				}
			}
			values = values[min(int(count), len(values)):]
		}
		s.tables[body[0]&3], body = table, values
	}
}

func (s *losslessScan) decode(p Picture, pixels []byte, bits bitReader) error {
	if s.precision <= s.shift || s.precision > 16 || s.predictor < 1 || s.predictor > 7 || s.restart%p.Width != 0 {
		return ErrDamaged
	}
	n := p.Components
	above, row := make([]int32, p.Width*n), make([]int32, p.Width*n)
	for y := range p.Height {
		first := y == 0
		if s.restart > 0 && y > 0 && y*p.Width%s.restart == 0 {
			first, bits = true, bitReader{rest: bits.rest[min(2, len(bits.rest)):]}
		}
		for i := range row {
			var predicted int32
			switch {
			case i < n && first:
				predicted = 1 << (s.precision - s.shift - 1)
			case i < n:
				predicted = above[i]
			case first || s.predictor == 1:
				predicted = row[i-n]
			default:
				a, b, c := row[i-n], above[i], above[i-n]
				predicted = [...]int32{2: b, c, a + b - c, a + (b-c)>>1, b + (a-c)>>1, (a + b) >> 1}[s.predictor]
			}
			difference, ok := bits.difference(s.selected[i%n])
			if !ok {
				return ErrDamaged
			}
			row[i] = (predicted + difference) & 0xffff
			p.set(pixels, y*p.Width+i/n, i%n, row[i]<<s.shift)
		}
		above, row = row, above
	}
	return nil
}

// bitReader reads entropy-coded bytes up to the next marker.
type bitReader struct {
	rest  []byte
	bits  uint64 // from the top
	count int
}

func (r *bitReader) difference(table []uint16) (difference int32, ok bool) {
	for r.count <= 56 && len(r.rest) > 0 && (r.rest[0] != 0xff || len(r.rest) > 1 && r.rest[1] == 0) {
		r.bits, r.count = r.bits|uint64(r.rest[0])<<(56-r.count), r.count+8
		r.rest = r.rest[1+int(r.rest[0])/0xff:]
	}
	if table == nil {
		return 0, false
	}
	entry := table[r.bits>>48]
	length, size := int(entry>>8), int(entry&0xff)
	if r.bits <<= length; size >= 16 {
		difference, size = 32768, 0
	} else if size > 0 {
		if difference = int32(r.bits >> (64 - size)); difference < 1<<(size-1) {
			difference -= 1<<size - 1
		}
	}
	r.bits, r.count = r.bits<<size, r.count-length-size
	return difference, length > 0 && r.count >= 0
}
