package store

import (
	"errors"
	"fmt"
)

// unread is the state of a store that runs without knowing what the disk holds.
// It writes nothing, since that would overwrite settings which may be fine.
type unread struct {
	// edited are the records that were changed after they were made. The others are only defaults.
	edited map[string]bool
	// found is what the disk turned out to hold, until Adopt.
	found map[string][]byte
}

func refusal(err error) bool {
	return errors.Is(err, ErrInUse) || errors.Is(err, ErrWrongKind) || errors.Is(err, ErrNewer)
}

func (s *Store) read(f *files) error {
	if s.unread.found == nil {
		s.mu.Unlock()
		found, recovered, err := f.open()
		if recovered != "" {
			s.options.Log.Error(recovered)
		}
		s.mu.Lock()
		if err != nil {
			return err
		}
		s.recovered, s.unread.found = recovered, found
		// With nothing on one side there is nothing that the fridge could have got wrong.
		if len(found) == 0 || len(s.records) == 0 {
			s.adopt()
			return nil
		}
		s.late <- struct{}{}
	}
	return fmt.Errorf("the settings in %s could not be read at the start, and can now; restart the fridge to use them", s.dir)
}

// Late delivers one value if Open had to return without the stored records, and they have been
// read since. Stop whatever uses the store, call Adopt, and start it again.
func (s *Store) Late() <-chan struct{} { return s.late }

// Adopt takes in the records that were read late, and lets writing begin. They replace
// the defaults that were put meanwhile, but not a record that was put and then changed.
func (s *Store) Adopt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unread != nil && s.unread.found != nil {
		s.adopt()
		s.failure = nil
		s.want()
	}
}

func (s *Store) adopt() {
	for key, value := range s.unread.found {
		if !s.unread.edited[key] {
			s.records[key] = value
		}
	}
	s.unread = nil
}
