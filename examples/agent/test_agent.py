from datetime import date

from agent import Booking, Chat


def test_a_table_is_booked_for_today(playhead):
    chat = Chat()

    answer = chat.say("Book a table at Roma for today.")

    assert list(chat.bookings.values()) == [Booking("Roma", str(date.today()), "1 Olive Street")]
    assert "Roma" in answer


def test_two_tables_are_booked_at_once(playhead):
    chat = Chat()

    chat.say("Book a table at Roma and a table at Kyoto, both for today.")

    assert sorted(booking.restaurant for booking in chat.bookings.values()) == ["Kyoto", "Roma"]
    assert [exchange.upstream for exchange in playhead.exchanges] == ["openai", "directory", "directory", "openai"]


def test_the_right_booking_is_cancelled(playhead):
    chat = Chat()
    chat.say("Book a table at Lima and a table at Oslo, both for today.")

    chat.say("Cancel the booking at Lima.")

    assert [booking.restaurant for booking in chat.bookings.values()] == ["Oslo"]
