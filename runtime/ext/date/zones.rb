# The offsets of time zones, from their names or from digits.
class Date
  module Zones
    # By hours east of UTC. An underscore stands for a space.
    NAMES = {
      -12 => %w[aoe dateline idlw],
      -11 => %w[nt nut samoa sst],
      -10 => %w[ahst ckt hast hawaiian hst taht],
      -9 => %w[akst alaskan gamt hadt hdt yst],
      -8.5 => %w[mart],
      -8 => %w[akdt pacific pst ydt],
      -7 => %w[mountain mst pdt us_mountain],
      -6 => %w[canada_central central central_america cst east galt mdt mexico],
      -5 => %w[act cdt cist cot easst eastern ect est pet sa_pacific us_eastern],
      -4 => %w[ast atlantic bot cidst clt edt fkt gyt pacific_sa sa_western vet],
      -3.5 => %w[newfoundland],
      -3 => %w[adt art brt clst e._south_america fkst gft greenland pmst pyst rott sa_eastern srt uyt warst],
      -2.5 => %w[nst],
      -2 => %w[at brst fnt pmdt uyst wgt],
      -1.5 => %w[ndt],
      -1 => %w[azores azot cape_verde cvt egt wgst],
      0 => %w[azost egst gmt greenwich ut utc wet wt],
      1 => %w[bst central_europe central_european cet fwt met mewt mez romance swt w._central_africa w._europe wat
              west],
      2 => %w[cat cest e._europe eet egypt fle fst gtb jerusalem mest mesz sast south_africa wast],
      3 => %w[arab arabic bt e._africa eat eest fet idt msk russian syot trt],
      3.5 => %w[iran irst],
      4 => %w[arabian azt caucasus get kuyt msd mut ret samt sct],
      4.5 => %w[afghanistan aft irdt],
      5 => %w[aqtt azst ekaterinburg mawt mvt orat pkt tft tjt tmt uzt west_asia yekt],
      5.5 => %w[india ist],
      5.75 => %w[nepal npt],
      6 => %w[almt btt central_asia iot kgt n._central_asia omst qyzt sri_lanka vost yekst],
      6.5 => %w[cct mmt myanmar],
      7 => %w[cxt davt hovt ict krat north_asia novst novt omsst se_asia wib],
      8 => %w[awst bnt cast china chot hkt hovst irkt krast malay_peninsula myt north_asia_east pht sgt taipei ulat
              w._australia wadt wita],
      8.75 => %w[acwst],
      9 => %w[awdt chost irkst jst korea kst pwt tlt tokyo ulast wit yakt yakutsk],
      9.5 => %w[acst aus_central cen._australia],
      10 => %w[aest aus_eastern chst chut ddut e._australia gst pgt tasmania vladivostok vlat west_pacific yakst
               yapt],
      10.5 => %w[acdt lhst],
      11 => %w[aedt central_pacific eadt kost lhdt magt nct nft pont sakt sbt sret vlast vut],
      12 => %w[anast anat fiji fjt gilt idle magst mht new_zealand nfdt nrt nzst nzt petst pett tvt wakt wft],
      12.75 => %w[chast],
      13 => %w[fjst nzdt phot tkt tonga tot],
      13.75 => %w[chadt],
      14 => %w[lint tost]
    }.flat_map { |hours, names| names.map { |name| [name.tr("_", " "), (hours * 3600).to_i] } }.to_h.freeze

    MILITARY = "yxwvutsrqponzabcdefghiklm".freeze
    DIGITS = /\A(?:gmt|utc)?([-+])(\d+)(?:[.,](\d+)|:(\d+)(?::(\d+))?)?/

    class << self
      # In seconds; nil if the zone is unknown.
      def offset(zone)
        name = zone.downcase.split.join(" ")
        standard = name.delete_suffix(" standard time")
        summer = name.delete_suffix(" daylight time").delete_suffix(" dst")
        return named(summer)&.+(3600) if summer != name

        named(standard) || RVM.keeping_last_match { numeric(standard) }
      end

      private

      def named(name)
        name.size == 1 && MILITARY.include?(name) ? (MILITARY.index(name) - 12) * 3600 : NAMES[name]
      end

      def numeric(text)
        sign, hours, fraction, minutes, seconds = DIGITS.match(text)&.captures
        return unless sign

        hours, minutes, seconds = (hours.size.odd? ? "0#{hours}" : hours).unpack("a2a2a2") unless fraction || minutes
        return if hours.to_i > 23 || minutes.to_i > 59 || seconds.to_i > 59

        total = "#{hours}.#{fraction}".to_r * 3600 + minutes.to_i * 60 + seconds.to_i
        total = total.numerator if total.denominator == 1
        sign == "-" ? -total : total
      end
    end
  end
end
