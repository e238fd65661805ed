# Julian Day numbers to and from the ways of naming a day. `start` is the first day of the Gregorian calendar; the
# Julian calendar holds before it. The `find_` functions count from the end for negative fields, and give nil for a
# day that does not exist.
class Date
  module Calendar
    UNIX_EPOCH = 2_440_588

    class << self
      # Years are counted from March, so that a leap day ends one.
      def jd(year, month, day, start)
        years = month <= 2 ? year + 4799 : year + 4800
        julian = day + (153 * ((month + 9) % 12) + 2) / 5 + 365 * years + years / 4 - 32_083
        gregorian = julian - years / 100 + years / 400 + 38
        gregorian < start ? julian : gregorian
      end

      def civil(jd, start)
        if jd < start
          centuries = 0
          days = jd + 32_082
        else
          centuries = (4 * (jd + 32_044) + 3) / 146_097
          days = jd + 32_044 - 146_097 * centuries / 4
        end
        years = (4 * days + 3) / 1461
        days -= 1461 * years / 4
        months = (5 * days + 2) / 153
        [100 * centuries + years - 4800 + months / 10, (months + 2) % 12 + 1, days - (153 * months + 2) / 5 + 1]
      end

      def find_civil(year, month, day, start)
        month += 13 if month < 0
        return unless month >= 1 && month <= 12 && day.abs <= 31

        found = day < 0 ? first_of_month(year + month / 12, month % 12 + 1, start) + day : jd(year, month, day, start)
        found_year, found_month, found_day = civil(found, start)
        found if found_year == year && found_month == month && (day < 0 || found_day == day)
      end

      # A change of calendar may have skipped the first days.
      def first_of_month(year, month, start)
        day = 1
        day += 1 until (found = find_civil(year, month, day, start)) || day > 31
        found
      end

      def first_of_year(year, start) = first_of_month(year, 1, start)

      def find_ordinal(year, day, start)
        found = day < 0 ? first_of_year(year + 1, start) + day : first_of_year(year, start) + day - 1
        found if civil(found, start)[0] == year
      end

      # The Monday of the week that has January 4.
      def first_of_commercial_year(year, start)
        fourth = first_of_year(year, start) + 3
        fourth - fourth % 7
      end

      def commercial(jd, start)
        year = civil(jd - 3, start)[0]
        year += 1 if jd >= first_of_commercial_year(year + 1, start)
        [year, (jd - first_of_commercial_year(year, start)) / 7 + 1, jd % 7 + 1]
      end

      def find_commercial(year, week, day, start)
        day += 8 if day < 0
        monday = first_of_commercial_year(week < 0 ? year + 1 : year, start) + 7 * (week < 0 ? week : week - 1)
        monday + day - 1 if day.between?(1, 7) && commercial(monday, start)[0] == year
      end

      # Week 1 starts on the year's first Sunday if `first_weekday` is 0, and on its first Monday if that is 1.
      def first_of_week_one(year, first_weekday, start)
        seventh = first_of_year(year, start) + 6
        seventh - (seventh + 1 - first_weekday) % 7
      end

      def week_number(jd, first_weekday, start)
        (jd - first_of_week_one(civil(jd, start)[0], first_weekday, start)) / 7 + 1
      end

      def find_in_week(year, week, day, first_weekday, start)
        found = first_of_week_one(year, first_weekday, start) + 7 * (week - 1) + day
        found if civil(found, start)[0] == year
      end
    end
  end
end
