#include "runtime/object/array.h"

#include <algorithm>
#include <cstring>

#include "runtime/heap/object.h"
#include "runtime/object/error.h"
#include "runtime/object/mirror_hooks.h"

namespace rvm {
namespace {

constexpr size_t kWord = sizeof(Value);
constexpr size_t kFixedBytes = sizeof(Array) - kWord;
constexpr long kFirstCapacity = 3;
constexpr long kSmallestBuffer = 7;
// Below this, copying costs less than unsharing later does.
constexpr long kShortestSharedSlice = 64;

RvmArray& fields_of(Array& array) { return *RVM_FIELDS(RvmArray, &array); }
bool is_embedded(const Array& array) { return (array.header.flags & RVM_ARRAY_EMBEDDED) != 0; }

// Gives a watched array its real capacity for the time of a change, and then tells its mirror which elements that
// concerned. Changes within a change find the array unwatched.
class Change {
 public:
  Change(Array& array, long first, long end) : first_(first), end_(end) {
    if (RVM_LIKELY((array.header.flags & RVM_ARRAY_WATCHED) == 0)) return;
    watched_ = &array;
    fields_of(array).capacity = mirror_hooks.capacity_of(array);
    array.header.flags &= ~RVM_ARRAY_WATCHED;
  }
  Change(const Change&) = delete;
  ~Change() {
    if (RVM_UNLIKELY(watched_ != nullptr)) mirror_hooks.elements_changed(*watched_, first_, end_);
  }

  void widen_to_all() {
    first_ = 0;
    end_ = Array::kMaxLength;
  }

 private:
  Array* watched_ = nullptr;
  long first_;
  long end_;
};

void move_values(RvmValue* to, const void* from, size_t count) {
  if (count != 0) std::memmove(to, from, count * kWord);
}

Array& allocate(long capacity, ShapeId shape) {
  const long embedded = capacity > Array::kMaxEmbedded ? 1 : std::max(capacity, 1L);
  auto& array =
      *static_cast<Array*>(heap::allocate(kFixedBytes + embedded * kWord, shape, Kind::Array, RVM_ARRAY_EMBEDDED));
  RvmArray& fields = fields_of(array);
  fields.elements = &fields.storage;
  fields.length = 0;
  fields.capacity = static_cast<unsigned>(embedded);
  if (capacity > embedded) array.reserve(capacity);
  return array;
}

// The unused room before the elements of an array that is not shared.
long front_room(Array& array) {
  RvmArray& fields = fields_of(array);
  if (is_embedded(array)) return fields.elements - &fields.storage;
  return fields.elements - Value::from_bits(fields.storage).as<Buffer>().data<RvmValue>();
}

void move_to_new_buffer(Array& array, long before, long capacity) {
  RvmArray& fields = fields_of(array);
  const size_t room = (heap::rounded_size(sizeof(Buffer) + (before + capacity) * kWord) - sizeof(Buffer)) / kWord;
  Buffer& buffer = Buffer::make(room * kWord, Buffer::kHoldsValues);
  move_values(buffer.data<RvmValue>() + before, fields.elements, fields.length);
  fields.elements = buffer.data<RvmValue>() + before;
  fields.capacity = static_cast<unsigned>(room - before);
  fields.storage = Value(buffer).bits();
  array.header.flags &= ~RVM_ARRAY_EMBEDDED;
  array.write_barrier(buffer);
}

void share(Array& borrower, Array& owner, long start, long count) {
  const Change change(owner, 0, 0);
  RvmArray& from = fields_of(owner);
  fields_of(borrower) = {from.elements + start, static_cast<unsigned>(count), 0, from.storage};
  from.capacity = 0;
  borrower.header.flags &= ~RVM_ARRAY_EMBEDDED;
}

}  // namespace

Array& Array::make(long capacity) { return allocate(capacity == 0 ? kFirstCapacity : capacity, RVM_SHAPE_ARRAY); }

Array& Array::make(Module& klass) { return allocate(kFirstCapacity, initial_shape(klass)); }

Array& Array::from(Values values) {
  Array& array = make(static_cast<long>(values.size()));
  array.length = static_cast<unsigned>(values.size());
  if (values.size() > 4) {
    move_values(array.elements, values.data(), values.size());
  } else {
    for (size_t index = 0; index < 4 && index < values.size(); ++index) array.elements[index] = values[index].bits();
  }
  return array;
}

void Array::reserve(long wanted) {
  wanted = std::max<long>(wanted, length);
  Change change(*this, length, wanted);
  if (capacity != 0 && wanted <= capacity) return;
  change.widen_to_all();
  if (wanted > kMaxLength) raise_no_memory();
  // A queue goes round in its own buffer.
  const long before = capacity == 0 ? 0 : front_room(*this);
  if (before >= length && before + capacity >= wanted && before != 0) {
    move_values(elements - before, elements, length);
    elements -= before;
    capacity += static_cast<unsigned>(before);
    return;
  }
  constexpr long kDoublingLimit = 1 << 20;
  const long step = length < kDoublingLimit ? length : length / 2;
  const long grown = wanted > length ? std::min(length + step, kMaxLength) : 0;
  move_to_new_buffer(*this, 0, std::max({wanted, grown, kSmallestBuffer}));
}

void Array::make_writable(long first, long end) {
  Change change(*this, first, end);
  if (capacity != 0) return;
  change.widen_to_all();
  reserve(length);
}

void Array::announce_shrinking() { const Change change(*this, 0, 0); }

std::span<Value> Array::writable_values() {
  if (capacity == 0) make_writable(0, length);
  write_barrier_for_all();
  return {reinterpret_cast<Value*>(elements), length};
}

void Array::resize(long new_length) {
  if (new_length > length) {
    reserve(new_length);
    std::fill(elements + length, elements + new_length, RVM_NIL);
  } else {
    announce_shrinking();
  }
  length = static_cast<unsigned>(new_length);
}

void Array::append(Values values) { splice(length, 0, values); }

void Array::drop_front(long count) {
  const Change change(*this, 0, 0);
  length -= static_cast<unsigned>(count);
  if (length == 0 && capacity != 0) return;
  elements += count;
  if (capacity != 0) capacity -= static_cast<unsigned>(count);
}

void Array::push_front(Value value) {
  constexpr long kLongestMoved = 16;
  Change change(*this, 0, 1);
  if (capacity == 0 || front_room(*this) == 0) {
    change.widen_to_all();
    if (length < kLongestMoved) return splice(0, 0, {&value, 1});
    if (length >= kMaxLength) raise_no_memory();
    move_to_new_buffer(*this, std::min<long>(length, kMaxLength - length), length + length / 8);
  }
  *--elements = value.bits();
  ++length;
  ++capacity;
  write_barrier(value);
}

void Array::splice(long start, long count, Values values) {
  const auto* source = reinterpret_cast<const RvmValue*>(values.data());
  if (source >= elements && source < elements + length) values = from(values).values();
  const auto inserted = static_cast<long>(values.size());
  const long new_length = length - count + inserted;
  Change change(*this, start, inserted == count ? start + count : new_length);
  if (capacity == 0 || new_length > capacity) {
    change.widen_to_all();
    reserve(new_length);
  }
  if (inserted != count) move_values(elements + start + inserted, elements + start + count, length - start - count);
  move_values(elements + start, values.data(), inserted);
  length = static_cast<unsigned>(new_length);
  if ((header.gc & RVM_GC_WATCHED) != 0) {
    for (const Value value : values) write_barrier(value);
  }
}

Array& Array::slice(long start, long count) {
  // A small part would keep the whole buffer alive, and make the next write copy all of it.
  if (count < kShortestSharedSlice ||
      (count < length / 4 && (capacity != 0 || (header.flags & RVM_ARRAY_WATCHED) != 0)))
    return from(values().subspan(start, count));
  Array& part = make(1);
  share(part, *this, start, count);
  return part;
}

void Array::replace(Array& other) {
  if (&other == this) return;
  const Change change(*this, 0, kMaxLength);
  if (other.length < kShortestSharedSlice || other.length <= capacity) {
    length = 0;
    return append(other.values());
  }
  share(*this, other, 0, other.length);
  write_barrier_for_all();
}

}  // namespace rvm
