package mqtt

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

const (
	longestStall = time.Second
	// longestSilence is allowed to a peer that has a backlog to acknowledge.
	longestSilence = 3 * time.Second
)

// impatient hangs up on a peer that has stopped reading. While a write to it
// is stuck, so is everyone who publishes at QoS 1 on a topic that it subscribes to.
type impatient struct {
	net.Conn
	// behindSince is when a backlog was first seen, and nil once the peer has spoken again.
	behindSince atomic.Pointer[time.Time]
}

// SetDeadline is how the broker keeps time for a keep-alive, which a peer may do without.
func (c *impatient) SetDeadline(t time.Time) error { return c.SetReadDeadline(t) }

func (c *impatient) Read(data []byte) (int, error) {
	defer c.behindSince.Store(nil)
	return c.Conn.Read(data)
}

func (c *impatient) Write(data []byte) (int, error) {
	for written := 0; ; {
		_ = c.SetWriteDeadline(time.Now().Add(longestStall)) // the write reports a closed connection
		n, err := c.Conn.Write(data[written:])
		if written += n; !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
		if n == 0 {
			return written, errors.Join(err, c.Close())
		}
	}
}

// noteBacklog hangs up on a peer that stays silent. The kernel takes megabytes
// before a write sticks, and the broker keeps each message until it is acknowledged.
func (c *impatient) noteBacklog() {
	if since := c.behindSince.Load(); since == nil {
		c.behindSince.Store(new(time.Now()))
	} else if time.Since(*since) > longestSilence {
		_ = c.Close()
	}
}
