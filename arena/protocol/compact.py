"""The referee's messages as the SDK reads them: each list of small numbers is left as `bytes`.

A packed list of numbers under 128 is, on the wire, a string of those bytes. Read as one, it needs no
decoding and no Python container, and it is still a sequence of the same numbers.
"""

from typing import TypeVar, cast

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import Message

from arena.protocol.wire import pb

_Message = TypeVar("_Message", bound=Message)

_SMALL_NUMBERS = {
    "BidQuestion": ("legal_bids",),
    "PlayQuestion": ("legal",),
    "View": (
        "hand",
        "played",
        "played_by",
        "current_trick",
        "tricks_won",
        "earlier_bids",
        "earlier_tricks_won",
    ),
}


def _compact_pool() -> descriptor_pool.DescriptorPool:
    file = FileDescriptorProto.FromString(pb.DESCRIPTOR.serialized_pb)
    for message in file.message_type:
        for field in message.field:
            if field.name in _SMALL_NUMBERS.get(message.name, ()):
                field.type, field.label = FieldDescriptorProto.TYPE_BYTES, FieldDescriptorProto.LABEL_OPTIONAL
                field.ClearField("type_name")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


_POOL = _compact_pool()


def _compact(kind: type[_Message]) -> type[_Message]:
    descriptor = _POOL.FindMessageTypeByName(kind.DESCRIPTOR.full_name)
    return cast(type[_Message], message_factory.GetMessageClass(descriptor))


RefereeMessage, Request = _compact(pb.RefereeMessage), _compact(pb.Request)
