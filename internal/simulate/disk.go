package simulate

import (
	"context"
	"strings"
	"sync"
)

// memoryDisk stands in for the store, so that a simulation touches no file.
type memoryDisk struct {
	mu      sync.Mutex
	records map[string][]byte
}

func newMemoryDisk() *memoryDisk { return &memoryDisk{records: map[string][]byte{}} }

func (d *memoryDisk) Get(key string) ([]byte, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	value, found := d.records[key]
	return value, found
}

func (d *memoryDisk) Records(prefix string) map[string][]byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	found := map[string][]byte{}
	for key, value := range d.records {
		if strings.HasPrefix(key, prefix) {
			found[key] = value
		}
	}
	return found
}

func (d *memoryDisk) Put(key string, value []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.records[key] = value
}

func (d *memoryDisk) PutLater(key string, value []byte) { d.Put(key, value) }

func (d *memoryDisk) Delete(key string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.records, key)
}

func (*memoryDisk) Sync(context.Context) error { return nil }
