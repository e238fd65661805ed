# Turns the arguments of spawn, system, exec and popen into a plan for the native launcher.
module RVM
  class Launch
    # A command line that has any of these is the shell's to interpret, as Ruby defines it.
    SHELL_SYNTAX = /[*?{}\[\]<>()~&|\\$;'`"\n#]|\A\s*\w+=/n
    SHELL_WORDS = %w[! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg
                     fi for getopts hash if in jobs read readonly return set shift then times trap type ulimit umask
                     unalias unset until wait while].freeze
    STANDARD = { in: 0, out: 1, err: 2 }.freeze
    OPEN_OPTIONS = %i[mode flags binmode textmode encoding external_encoding internal_encoding invalid undef replace
                      newline universal_newline crlf_newline cr_newline].freeze

    class << self
      def system(arguments)
        launch = new(arguments, true)
        begin
          child = launch.spawn
        rescue SystemCallError
          launch.raises? ? raise : (return nil)
        end
        Process.wait(child)
        return $?.success? || false if $?.success? || !launch.raises?

        raise "Command failed with #{$?.to_s.split(" ", 3).last}: #{launch.command}"
      end

      def popen(klass, arguments, options)
        options = arguments.pop.merge(options) if arguments.size > 1 && Primitive.hash?(arguments.last)
        environment = arguments.size > 1 && Primitive.hash?(arguments[0]) ? [arguments.shift] : []
        unless (1..2).cover?(arguments.size)
          raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected 1..2)"
        end

        launch = popen_launch(environment, arguments[0], options.except(*OPEN_OPTIONS))
        io = open_pipe(klass, launch, Primitive.try_to_str(arguments[1]) || arguments[1], options.slice(*OPEN_OPTIONS))
        return io unless block_given?

        leave_after { yield nil } unless io
        begin
          yield io
        ensure
          Primitive.io_close_quietly(io)
        end
      end

      private

      # The child of popen("-") ends with its block, whatever happens there, and runs no exit handlers.
      def leave_after
        yield
      ensure
        Primitive.finish_all_output
        Primitive.end_process(0)
      end

      # Nil for "-", which forks instead.
      def popen_launch(environment, command, options)
        words = Primitive.try_to_ary(command)&.dup
        return (command = Primitive.to_str(command)) == "-" ? nil : new([*environment, command, options]) unless words

        options = words.pop.merge(options) if Primitive.hash?(words.last)
        environment = [{}.merge(*environment, words.shift)] if Primitive.hash?(words[0])
        words[0] = [words[0], words[0]] unless Primitive.array?(words[0])
        new([*environment, *words, options])
      end

      def open_pipe(klass, launch, mode, options)
        access = Primitive.open_flags(mode, options) & (File::WRONLY | File::RDWR)
        ours_in, theirs_out = Primitive.make_pipe_descriptors if access != File::WRONLY
        theirs_in, ours_out = Primitive.make_pipe_descriptors if access != File::RDONLY
        theirs = { 0 => theirs_in, 1 => theirs_out }.compact
        child = launch ? launch.spawn(theirs) : Process._fork
        return Primitive.io_join_pipes(klass, ours_in, ours_out, child, mode, options) unless child == 0

        theirs.each { |target, source| Primitive.replace_descriptor(source, target) }
        $stdout.sync = true
        nil
      ensure
        unwanted = child && child != 0 ? [theirs_in, theirs_out] : [theirs_in, theirs_out, ours_in, ours_out]
        unwanted.compact.each { |descriptor| Primitive.close_descriptor(descriptor) }
      end
    end

    attr_reader :command

    def initialize(arguments, may_raise = false)
      arguments = arguments.dup
      options = take_hash(arguments, -1)
      changes = take_hash(arguments, 0)
      raise ArgumentError, "wrong number of arguments (given 0, expected 1+)" if arguments.empty?

      @raises = may_raise && options[:exception]
      Primitive.to_boolean(@raises, :exception) if @raises
      @plan = { limits: [] }
      @redirections = []
      (may_raise ? options.except(:exception) : options).each { |key, value| add_option(key, value) }
      variables = checked_variables(changes)
      plan_command(arguments)
      plan_environment(variables)
    end

    def raises? = @raises

    def exec
      with_redirections({}) do
        Primitive.report_profile
        Primitive.replace_process(@plan)
      end
    end

    # The child leads a new session, and its standard streams are that terminal unless the options redirect them.
    def spawn_on_terminal(descriptor)
      @plan[:terminal] = descriptor
      spawn((STANDARD.values - @redirections.flat_map(&:first)).to_h { |target| [target, descriptor] })
    end

    def spawn(pipes = {})
      with_redirections(pipes) { Primitive.spawn_process(@plan) }
    rescue SystemCallError
      Primitive.set_child_status(Process::Status && Processes.status(0, 127 << 8))
      raise
    end

    private

    def take_hash(arguments, index)
      candidate = arguments[index]
      hash = Hash.try_convert(candidate) unless Primitive.array?(candidate) || Primitive.string?(candidate)
      arguments.delete_at(index) if hash
      hash || {}
    end

    def word(value)
      text = Primitive.to_str(value)
      text.b.include?("\0") ? raise(ArgumentError, "string contains null byte") : text
    end

    def checked_variables(changes)
      changes.to_h do |name, value|
        name = word(name)
        raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")

        [name.b, value && word(value)]
      end
    end

    def plan_environment(variables)
      inherits = !@plan[:unsetenv_others]
      @search_path = variables["PATH"] || ENV["PATH"] || "/usr/local/bin:/usr/bin:/bin"
      variables = Children.variables_for([@plan[:program], *@plan[:arguments]], @search_path, inherits).merge(variables)
      @plan[:environment] = Primitive.changed_environment(variables, inherits)
    end

    def plan_command(arguments)
      pair = Primitive.try_to_ary(arguments[0])
      raise ArgumentError, "wrong first argument" if pair && pair.size != 2

      @command = Primitive.to_path(pair ? pair[0] : arguments[0])
      words = [pair ? word(pair[1]) : @command, *arguments.drop(1).map { |argument| word(argument) }]
      program = @command
      if !pair && words.size == 1
        words = @command.b.split
        words = ["sh", "-c", @command] if (shell = SHELL_SYNTAX.match?(@command.b) || SHELL_WORDS.include?(words[0]))
        program = shell ? "/bin/sh" : words[0] || ""
      end
      @plan.update(program: program, arguments: words)
    end

    def locate(program)
      return program if program.include?("/")

      directories = @search_path.split(":", -1)
      candidates = directories.map { |directory| File.join(directory.empty? ? "." : directory, program) }
      candidates.find { |path| File.file?(path) && File.executable?(path) } or raise Errno::ENOENT, program
    end

    def add_option(key, value)
      case key
      when :chdir then @plan[key] = Primitive.to_path(value)
      when :umask then @plan[key] = Primitive.to_long(value)
      when :uid then @plan[key] = Primitive.user_id(value)
      when :gid then @plan[key] = Primitive.group_id(value)
      when :pgroup then @plan[key] = process_group(value)
      when :unsetenv_others, :close_others
        Primitive.to_boolean(value, key) if value
        @plan[key] = value
      when :in, :out, :err, Integer, IO, Array then add_redirection(Primitive.array?(key) ? key : [key], value)
      when Symbol then add_limit(key, value)
      else key.respond_to?(:to_io) ? add_redirection([key], value) : raise(ArgumentError, "wrong exec option")
      end
    end

    def process_group(value)
      return value ? 0 : nil if !value || value == true

      group = Primitive.to_long(value)
      group < 0 ? raise(ArgumentError, "negative process group ID : #{group}") : group
    end

    def add_limit(key, value)
      raise ArgumentError, "wrong exec option symbol: #{key}" unless key.start_with?("rlimit_")

      name = key.name.upcase
      unless key.name == name.downcase && Process.constants.include?(name.to_sym)
        raise ArgumentError, "wrong exec rlimit option: #{key}"
      end

      limits = Primitive.try_to_ary(value) || [value]
      raise ArgumentError, "wrong exec rlimit option: #{key}" unless (1..2).cover?(limits.size)

      @plan[:limits] << [Process.const_get(name), Primitive.to_int(limits.first), Primitive.to_int(limits.last)]
    end

    def descriptor_of(stream)
      if Primitive.symbol?(stream)
        return STANDARD[stream] || raise(ArgumentError, "wrong exec redirect symbol: #{stream}")
      end
      raise ArgumentError, "negative file descriptor" if Primitive.integer?(stream) && stream < 0
      return stream if Primitive.integer?(stream)

      io = IO.try_convert(stream) or raise ArgumentError, "wrong exec redirect"
      raise ArgumentError, "duplex IO doesn't correspond to a fd" if Primitive.io_duplex?(io)

      io.fileno
    end

    def add_redirection(streams, source)
      targets = streams.map { |stream| descriptor_of(stream) }
      names_file = Primitive.string?(source) || (source.respond_to?(:to_path) && !source.respond_to?(:to_io))
      source = [Primitive.to_path(source), targets.all?(1..2) ? "w" : "r"] if names_file
      @redirections << [targets, source]
    end

    def with_redirections(pipes)
      opened = []
      check_distinct(pipes.keys + @redirections.flat_map(&:first))
      @plan[:redirections] = pipes.map { |target, source| [target, source, false] }
      @plan[:redirections] += @redirections.flat_map do |targets, source|
        of_child = Primitive.array?(source) && source[0] == :child
        descriptor = of_child ? descriptor_of(source[1]) : source_descriptor(source, opened)
        targets.map { |target| [target, descriptor, of_child] }
      end
      @plan[:path] = locate(@plan[:program])
      @plan[:script_arguments] = ["sh", @plan[:path], *@plan[:arguments].drop(1)]
      yield
    ensure
      opened.each { |descriptor| Primitive.close_descriptor(descriptor) }
    end

    def check_distinct(targets)
      repeated, = targets.tally.find { |_, count| count > 1 }
      raise ArgumentError, "fd #{repeated} specified twice" if repeated
    end

    def source_descriptor(source, opened)
      return if source == :close
      return descriptor_of(source) unless Primitive.array?(source)

      (opened << IO.sysopen(source[0], source[1], source[2] || 0o644)).last
    end
  end
end
